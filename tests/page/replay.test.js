// Plays the page of `--html` in Chromium. `check` says where the browser and the binary are.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Tab */

const OPEN = "grid blank(9, 9) start (4, 4) goal (8, 0) moves orthogonal find any";
const CANVAS = ".pane:first-child .stage > canvas";
const TIP = ".pane:first-child .tip";
const FRONTIER = "255,210,63";
const FLOOR = "247,248,250";

const folder = mkdtempSync(join(tmpdir(), "puzzle-page-"));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * Opens the replay of a puzzle for a test, which fails on any error of the script and on any request.
 * @param {string} puzzle
 * @param {string[]} flags They may begin with `compare`, in place of `run`.
 * @param {(tab: Tab) => Promise<void>} body
 */
async function replay(puzzle, flags, body) {
  const [source, page] = [join(folder, "a.puzzle"), join(folder, "a.html")];
  writeFileSync(source, puzzle);
  const command = [...(flags[0] === "compare" ? flags : ["run", ...flags]), source, "--html", page, "--force"];
  execFileSync(process.env.PUZZLE ?? "puzzle", command, { stdio: "pipe" });
  const tab = await browser.newPage({ viewport: { width: 1100, height: 700 } });
  /** @type {string[]} */
  const complaints = [];
  tab.on("pageerror", (error) => complaints.push(error.message));
  tab.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  tab.on("request", (request) => request.isNavigationRequest() || complaints.push(request.url()));
  await tab.goto(pathToFileURL(page).href);
  await body(tab);
  await tab.close();
  assert.deepEqual(complaints, []);
}

/**
 * A point in a square of the open board, clear of its number and its lines.
 * @param {Tab} tab
 * @param {number} row
 * @param {number} col
 */
async function inSquare(tab, row, col) {
  const { width, height } = await tab.locator(CANVAS).evaluate((canvas) => canvas.getBoundingClientRect().toJSON());
  const side = Math.floor(height / 9);
  return { x: width / 2 + (col - 3.7) * side, y: height / 2 + (row - 3.7) * side };
}

/**
 * @param {Tab} tab
 * @param {number} row
 * @param {number} col
 */
async function colourOf(tab, row, col) {
  const read = (/** @type {HTMLCanvasElement} */ canvas, /** @type {{x: number, y: number}} */ { x, y }) =>
    canvas.getContext("2d")?.getImageData(x, y, 1, 1).data.slice(0, 3).join();
  return tab.locator(CANVAS).evaluate(read, await inSquare(tab, row, col));
}

test("it plays, pauses, and stops at the end of the path", () =>
  replay(OPEN, ["--strategy", "bfs"], async (tab) => {
    await tab.click(".play");
    await tab.waitForFunction(() => Number(document.querySelector(".visits")?.textContent) > 1);
    await tab.getByText("Pause").click();
    const paused = await tab.inputValue(".slider");
    await tab.waitForTimeout(400);
    assert.equal(await tab.inputValue(".slider"), paused);
    await tab.selectOption(".speed", "4");
    await tab.click(".play");
    await tab.getByText("Path, step 8 of 8").waitFor();
    assert.equal(await tab.textContent(".play"), "Play");
  }));

test("the buttons, the slider and the keys each move it", () =>
  replay(OPEN, ["--strategy", "bfs"], async (tab) => {
    const phase = () => tab.textContent(".phase");
    await tab.keyboard.press("Space");
    assert.equal(await tab.textContent(".play"), "Pause");
    await tab.keyboard.press("Home");
    assert.deepEqual([await phase(), await tab.textContent(".play")], ["Start", "Play"]);
    await tab.getByLabel("Step forward").click({ clickCount: 3 });
    await tab.getByLabel("Step back").click();
    assert.equal(await phase(), "Visit 2: (3,4)");
    await tab.fill(".slider", "4");
    await tab.keyboard.press("ArrowRight");
    assert.deepEqual([await phase(), await tab.textContent(".waiting")], ["Visit 5: (4,3)", "8"]);
    await tab.keyboard.press("End");
    await tab.keyboard.press("ArrowLeft");
    assert.equal(await phase(), "Path, step 7 of 8: (8,1)");
    await tab.keyboard.press("v");
    assert.equal(await tab.getByText("Tree").getAttribute("aria-pressed"), "true");
  }));

test("breadth first spreads evenly, and depth first runs ahead", async () => {
  for (const [strategy, below, farAbove] of [
    ["bfs", FRONTIER, FLOOR],
    ["dfs", FLOOR, FRONTIER],
  ]) {
    await replay(OPEN, ["--strategy", strategy], async (tab) => {
      await tab.fill(".slider", "5");
      assert.deepEqual([await colourOf(tab, 6, 4), await colourOf(tab, 0, 5)], [below, farAbove]);
    });
  }
});

test("the queue is listed in order, with what a visit added and what it turned away", () =>
  replay(`${OPEN} blocked (2, 4)`, ["--strategy", "bfs"], async (tab) => {
    await tab.fill(".slider", "2");
    const names = (/** @type {string} */ entries) => tab.locator(`${entries} > span`).allTextContents();
    assert.deepEqual(await names(".entry"), ["(4,5)", "(5,4)", "(4,3)", "(3,5)", "(3,3)"]);
    assert.deepEqual(await names(".entry.added"), ["(3,5)", "(3,3)"]);
    const [right, down, , up] = await tab.locator(".move").allInnerTexts();
    assert.deepEqual([right, down], ["right → (3,5) joins the queue", "down → (4,4) already visited"]);
    assert.match(up, /^up .*blocked \(2, 4\)/);
  }));

test("depth first backs out of a dead end, beside breadth first and on its clock", () =>
  replay("grid \"G..S..\" start 'S' goal 'G' moves orthogonal find shortest", ["compare"], async (tab) => {
    await tab.fill(".slider", "4");
    assert.deepEqual(await tab.locator(".phase").allTextContents(), ["Visit 4: (0,5)", "Visit 4: (0,2)"]);
    assert.match(await tab.locator(".origin").last().innerText(), /backing out of 2 states to \(0,3\)/);
    assert.deepEqual(await tab.locator(".caption").allTextContents(), ["find shortest → 3", "find any → 3"]);
  }));

test("the objective and the best so far are shown to the last digit", () =>
  replay("state x: 0..3 = 0 moves x + 1 find max 2 ** 60 + x % 2", [], async (tab) => {
    await tab.fill(".slider", "3");
    const figures = [await tab.textContent(".value"), await tab.textContent(".best")];
    assert.deepEqual(figures, ["1,152,921,504,606,846,976", "1,152,921,504,606,846,977"]);
  }));

test("pointing at a cell tells its distance and its state", () =>
  replay(`${OPEN} state odd: bool = false moves (0, 9) { odd = true }`, ["--strategy", "bfs"], async (tab) => {
    await tab.hover(CANVAS, { position: await inSquare(tab, 2, 5) });
    assert.match(await tab.innerText(TIP), /^\(2,5\)\s+not reached/);
    await tab.keyboard.press("End");
    assert.match(await tab.innerText(TIP), /^\(2,5\)\s+distance 3\s+visit \d+\s+odd = false/);
    await tab.hover("h1");
    assert.ok(await tab.isHidden(TIP));
  }));

test("a puzzle without a board is a tree, and its text stays text", () => {
  const text = "</script><img src=x onerror=alert(1)>";
  const puzzle = `puzzle "${text}" state x: 0..3 = 0 moves x + 1 label "${text}" goal x == 2 find shortest`;
  return replay(puzzle, [], async (tab) => {
    await tab.keyboard.press("End");
    assert.deepEqual([await tab.title(), await tab.textContent("h1")], [text, text]);
    assert.equal(await tab.textContent(".origin"), `by ${text}, distance 2`);
    const width = await tab.locator(CANVAS).evaluate((canvas) => canvas.clientWidth);
    await tab.hover(CANVAS, { position: { x: width / 2 + 17, y: 172 } });
    assert.match(await tab.innerText(TIP), /^by <\/script><img.*\s+distance 1\s+visit 2\s+x = 1/);
    assert.equal(await tab.locator("img").count(), 0);
    assert.ok(await tab.getByText("Tree").isHidden());
  });
});

test("each search of a page can be chosen and shown at any moment", () => {
  const searches = "find regions find count from (0, 0, 0) find max distance from (0, 0, 1) find any from [] to '.'";
  return replay(`grid blank(3, 2, 2) moves orthogonal3 ${searches}`, [], async (tab) => {
    const captions = await tab.locator(".search option").allTextContents();
    assert.equal(captions.length, 4);
    for (const caption of captions) {
      await tab.selectOption(".search", caption);
      await tab.focus(".slider");
      for (const key of ["ArrowRight", "v", "End", "v"]) {
        await tab.keyboard.press(key);
      }
      assert.equal(await tab.textContent(".phase"), caption);
    }
  });
});
