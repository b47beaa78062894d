// The playground as its users meet it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { files, paste, pointOf, prints, textOf, visit } from "./site.js";

/** @typedef {import("./site.js").Tab} Tab */

const ROOM =
  "grid \"\"\"\n  S...\n  ....\n  ...G\n  \"\"\"\nstart 'S' goal 'G' blocked '#' moves orthogonal\nfind shortest";
const FARM = [11, 10];

/**
 * Presses on the first of some cells of the replay's board, and drags over the others.
 * @param {Tab} tab
 * @param {number[]} size
 * @param {number[][]} cells
 */
async function stroke(tab, size, ...cells) {
  await tab.locator("#player canvas.paintable").first().waitFor();
  for (const [index, cell] of cells.entries()) {
    await tab.mouse.move(...(await pointOf(tab, "#player .stage > canvas", size, cell)));
    await (index === 0 ? tab.mouse.down() : null);
  }
  await tab.mouse.up();
}

/**
 * @param {Tab} tab
 * @param {string} text
 * @param {string} output
 */
async function solve(tab, text, output) {
  await paste(tab, "puzzle", text);
  await tab.keyboard.press("ControlOrMeta+Enter");
  await prints(tab, output);
}

test("the first result comes without a click", (context) =>
  visit(async (tab) =>
    context.diagnostic(`${Math.round(await tab.evaluate(() => performance.now()))} ms after opening`),
  ));

test("the download is under 2 MB compressed", (context) => {
  const size = [...files.values()].reduce((sum, bytes) => sum + gzipSync(bytes).length, 0);
  context.diagnostic(`${size} bytes`);
  assert.ok(size < 2e6, `${size} bytes`);
});

test("every library puzzle prints what the command does, and has a replay and a picture", () =>
  visit(async (tab) => {
    const folder = fileURLToPath(new URL("../../puzzles/", import.meta.url));
    const all = readdirSync(folder, { recursive: true, encoding: "utf8" });
    const paths = all.filter((path) => path.endsWith(".puzzle") && !path.startsWith("rules"));
    assert.equal(await tab.locator("#library option").count(), paths.length);
    // Some take seconds without the compiler, and the machine may be busy.
    tab.setDefaultTimeout(90_000);
    for (const path of paths) {
      const command = ["run", folder + path, "--example", "1"];
      const expected = execFileSync(process.env.PUZZLE ?? "puzzle", command, { encoding: "utf8" });
      const before = await tab.getAttribute("#svg", "src");
      await tab.selectOption("#library", basename(path, ".puzzle"));
      await tab.waitForFunction((src) => document.querySelector("#svg")?.getAttribute("src") !== src, before);
      await prints(tab, expected);
      assert.equal(await tab.locator(".report").count(), 0, path);
      assert.match(await tab.innerText(".pane .caption"), /find/, path);
    }
  }));

test("a mistake is marked as it is typed, and its fix mends it", () =>
  visit(async (tab) => {
    await paste(tab, "puzzle", `# 🐄\n${ROOM.replace("orthogonal", "orthgonal")}`);
    assert.equal(await tab.innerText(".cm-lintRange-error"), "orthgonal");
    assert.equal(await tab.innerText(".token-choice"), "shortest");
    assert.match(await tab.innerText(".report.error"), /unknown-name[^$]*main\.puzzle:7/);
    await tab.hover(".cm-lintRange-error");
    await tab.getByText("Change orthgonal to orthogonal").click();
    await prints(tab, "5");
    await tab.locator(".cm-lintRange-error").waitFor({ state: "detached" });
  }));

test("words are explained and completed", () =>
  visit(async (tab) => {
    await tab.locator("#puzzle span", { hasText: /^knight$/ }).hover();
    assert.match(await tab.innerText(".cm-tooltip .word"), /knight/);
    await paste(tab, "puzzle", "moves ");
    await tab.keyboard.type("ortho");
    await tab.locator(".cm-completionLabel", { hasText: /^orthogonal$/ }).click();
    assert.equal(await textOf(tab, "puzzle"), "moves orthogonal");
  }));

test("work survives a reload and a look at another puzzle, and a link carries it", async () => {
  let link = "";
  await visit(async (tab) => {
    await paste(tab, "input", "3 2\nK..\n..H");
    await prints(tab, "1");
    await tab.reload();
    await prints(tab, "1");
    await tab.selectOption("#library", "catch-that-cow");
    await prints(tab, "4");
    await tab.selectOption("#library", "knight-cow");
    await prints(tab, "1");
    await tab.click("#share");
    await tab.getByText("has been copied").waitFor();
    link = await tab.evaluate(() => navigator.clipboard.readText());
    await tab.click("#reset");
    await prints(tab, "5");
  });
  await visit(async (tab) => {
    await tab.goto(link);
    await prints(tab, "1");
    assert.equal(await textOf(tab, "input"), "3 2\nK..\n..H");
    await tab.goto(link.slice(0, -20));
    await tab.getByText("This link is damaged").waitFor();
    await prints(tab, "1");
  });
});

test("an endless search shows its progress, can be stopped, and loses nothing", () =>
  visit(async (tab) => {
    const endless = "print 7 state x: int = 0 moves x + 1 goal x < 0 find shortest";
    await paste(tab, "puzzle", endless);
    await tab.getByText(/Searching: [\d,]+ states/).waitFor();
    await tab.getByText("puzzle run FILE").waitFor();
    await tab.getByRole("button", { name: "Stop" }).click();
    await tab.getByText("Stopped after").waitFor();
    assert.deepEqual([await tab.textContent("#output"), await textOf(tab, "puzzle")], ["7\n", endless]);
    await solve(tab, "print 8", "8");
  }));

test("a recursion that is too deep is reported, and the next run works", () =>
  visit(async (tab) => {
    await solve(tab, "let f(n) = if n == 0 then 0 else 1 + f(n - 1)\nprint f(100)", "100");
    await solve(tab, "let f(n) = if n == 0 then 0 else 1 + f(n - 1)\nprint f(900000)", "");
    assert.match(await tab.innerText(".report.error"), /deep/);
    await solve(tab, `print ${"(".repeat(90)}3${")".repeat(90)}`, "3");
  }));

test("painting changes the text and the result, and can be undone", () =>
  visit(async (tab) => {
    await solve(tab, `${ROOM} as answer + 10`, "15");
    await tab.getByLabel("Paint #").waitFor();
    await stroke(tab, [3, 4], [0, 1], [2, 1]);
    await prints(tab, "no solution");
    await stroke(tab, [3, 4], [2, 1]);
    await prints(tab, "15");
    await stroke(tab, [3, 4], [2, 3], [0, 3]);
    await prints(tab, "17");
    assert.match(await textOf(tab, "puzzle"), / {2}S#\.G\n {2}\.#\.\.\n {2}\.\.\.\.\n/);
    await tab.click("#undo-paint");
    await prints(tab, "15");
  }));

test("a start is dragged whether it is a tile, a cell of the puzzle or numbers of the input", () =>
  visit(async (tab) => {
    await stroke(tab, FARM, [8, 1], [7, 8]);
    await prints(tab, "1");
    assert.match(await textOf(tab, "input"), /\n\.\.\.\*\.\.\.\*K\.\n\.{10}\n/);
    await solve(tab, "grid blank(3, 4) start (0, 0) goal (2, 3) moves orthogonal find shortest", "5");
    await tab.locator("#paint").waitFor({ state: "hidden" });
    await stroke(tab, [3, 4], [0, 0], [0, 2]);
    await prints(tab, "3");
    await paste(
      tab,
      "puzzle",
      "input { n: int, a: cell xy from 1, g: grid(n, n) of int } start a goal 9 moves king find shortest",
    );
    await paste(tab, "input", "3 3 1\n1,1,1\n1,1,1\n9,1,1");
    await prints(tab, "2");
    await tab.getByLabel("Paint 1").waitFor();
    await stroke(tab, [3, 3], [0, 2], [1, 1]);
    await prints(tab, "1");
    assert.match(await textOf(tab, "input"), /^3 2 2\n/);
  }));

test("a board without a start can still be painted, by keyboard alone", () =>
  visit(async (tab) => {
    await solve(tab, ROOM.replace("S...", "...."), "");
    await tab.getByLabel("Paint S").press("Enter");
    await tab.locator("#player canvas.paintable").first().focus();
    for (const key of ["ArrowDown", "ArrowRight", "Enter"]) {
      await tab.keyboard.press(key);
    }
    await prints(tab, "3");
    await tab.getByLabel("Paint S").waitFor({ state: "detached" });
    for (const key of ["Enter", "ArrowRight", "Enter", "ArrowUp"]) {
      await tab.keyboard.press(key);
    }
    await prints(tab, "2");
  }));

test("breadth first and depth first run side by side on one clock", () =>
  visit(async (tab) => {
    await tab.getByRole("button", { name: "Side by side" }).click();
    await tab.getByText(/^find any → \d+$/).waitFor();
    await tab.fill(".slider", "3");
    assert.deepEqual(await tab.locator(".visits").allInnerTexts(), ["3", "3"]);
    assert.deepEqual(await tab.locator(".frontier .name").allTextContents(), ["queue", "stack"]);
    await tab.locator(".strategy").last().selectOption("dijkstra");
    await tab.getByText("priority queue").waitFor();
  }));

test("a puzzle is played with keys and clicks, with undo, restart and a hint", () =>
  visit(async (tab) => {
    await tab.click("#game-tab");
    await tab.getByText("After 0 moves").waitFor();
    await tab.mouse.click(...(await pointOf(tab, "#game-canvas", FARM, [6, 2])));
    await tab.getByText("After 1 move").waitFor();
    await tab.keyboard.press("h");
    await tab.getByText("a goal is 4 away").waitFor();
    await tab.click(".hinted");
    await tab.getByText("After 2 moves").waitFor();
    await tab.keyboard.press("u");
    await tab.getByText("After 1 move").waitFor();
    await solve(tab, `${ROOM} as "walked"`, "walked");
    await tab.getByText("After 0 moves").waitFor();
    await tab.focus("#game");
    await tab.keyboard.press("ArrowUp");
    await tab.getByText("is cancelled by the edge").waitFor();
    for (const key of ["Down", "Right", "Right", "Right", "Down"]) {
      await tab.keyboard.press(`Arrow${key}`);
    }
    await tab.getByText("Solved in 5 moves!").waitFor();
    await tab.click("#restart");
    await tab.getByText("After 0 moves").waitFor();
  }));

test("a piece is moved by a click on it and an arrow key, or by two clicks", () =>
  visit(async (tab) => {
    await tab.selectOption("#library", "rush-hour");
    await prints(tab, "6");
    await tab.click("#game-tab");
    await tab.getByRole("button", { name: "drive" }).first().waitFor();
    const click = async (/** @type {number[]} */ cell) =>
      tab.mouse.click(...(await pointOf(tab, "#game-canvas", [6, 6], cell)));
    await click([1, 0]);
    await tab.keyboard.press("ArrowDown");
    await tab.getByText("After 1 move").waitFor();
    await click([3, 0]);
    await click([5, 0]);
    await tab.getByText("After 2 moves").waitFor();
  }));

test("it fits a phone, follows the dark theme, and keeps a puzzle's text as text", () =>
  visit(
    async (tab) => {
      const text = "<img src=x onerror=alert(1)>";
      await solve(
        tab,
        `puzzle "${text}" state x: 0..3 = 0 moves x + 1 label "${text}" goal x == 1 find shortest as path`,
        text,
      );
      for (const name of ["search", "picture", "game"]) {
        await tab.click(`#${name}-tab`);
        assert.equal(await tab.evaluate(() => document.documentElement.scrollWidth), 360);
      }
      await tab.getByRole("button", { name: text }).waitFor();
      assert.equal(await tab.locator("img:not(#svg, .cm-widgetBuffer)").count(), 0);
      const background = () => tab.evaluate(() => getComputedStyle(document.body).backgroundColor);
      assert.equal(await background(), "rgb(20, 24, 30)");
      await tab.click("#theme");
      assert.equal(await background(), "rgb(255, 255, 255)");
    },
    { viewport: { width: 360, height: 740 }, colorScheme: "dark" },
  ));
