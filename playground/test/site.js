// Serves the built site on localhost, and opens it in Chromium. `check` says where the browser is.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { extname } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Tab */

/** @type {Record<string, string | undefined>} */
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
const FOLDER = new URL("../site/", import.meta.url);

export const files = new Map(readdirSync(FOLDER).map((name) => [name, readFileSync(new URL(name, FOLDER))]));

// It serves from a folder, and does not know the type of `.wasm`, as many a school's server would not.
const server = createServer(({ url = "" }, response) => {
  const name = url.replace("/folder/", "") || "index.html";
  response.writeHead(files.has(name) ? 200 : 404, {
    "content-type": TYPES[extname(name)] ?? "application/octet-stream",
  });
  response.end(files.get(name));
});
await new Promise((resolve) => server.listen(0, "127.0.0.1", () => resolve(null)));
export const address = `http://127.0.0.1:${/** @type {import("node:net").AddressInfo} */ (server.address()).port}/folder/`;

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
after(async () => {
  await browser.close();
  server.close();
});

/**
 * Opens the playground with nothing remembered. The test fails on any error of the page, and on any request elsewhere.
 * @param {(tab: Tab) => Promise<void>} body
 * @param {import("playwright-core").BrowserContextOptions} options
 */
export async function visit(body, options = {}) {
  const permissions = ["clipboard-read", "clipboard-write"];
  const context = await browser.newContext({ viewport: { width: 1366, height: 768 }, permissions, ...options });
  context.setDefaultTimeout(20_000);
  const tab = await context.newPage();
  /** @type {string[]} */
  const complaints = [];
  tab.on("pageerror", (error) => complaints.push(error.message));
  tab.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
  tab.on(
    "request",
    (request) =>
      request.url().replace("blob:", "").startsWith(new URL(address).origin) || complaints.push(request.url()),
  );
  tab.on("dialog", (dialog) => dialog.accept());
  try {
    await tab.goto(address);
    await prints(tab, "5");
    await body(tab);
  } finally {
    await context.close();
  }
  assert.deepEqual(complaints, []);
}

/**
 * Waits until a run has ended with this output.
 * @param {Tab} tab
 * @param {string} output
 */
export async function prints(tab, output) {
  const hasPrinted = (/** @type {string} */ expected) =>
    document.querySelector("#result[aria-busy=false] #output")?.textContent?.trimEnd() === expected;
  await tab.waitForFunction(hasPrinted, output.trimEnd()).catch(async () => {
    assert.fail(
      `expected ${JSON.stringify(output)}, but the result is ${JSON.stringify(await tab.innerText("#result"))}`,
    );
  });
}

/**
 * Replaces the text of a pane, as pasting does.
 * @param {Tab} tab
 * @param {"puzzle" | "input"} pane
 * @param {string} text
 */
export async function paste(tab, pane, text) {
  await tab.focus(`#${pane} .cm-content`);
  await tab.keyboard.press("ControlOrMeta+a");
  await tab.keyboard.insertText(text);
}

/**
 * The lines that a pane shows.
 * @param {Tab} tab
 * @param {"puzzle" | "input"} pane
 */
export async function textOf(tab, pane) {
  return (await tab.locator(`#${pane} .cm-line`).allTextContents()).join("\n");
}

/**
 * The middle of a cell of a board of this size, which fills a canvas as far as it can.
 * @param {Tab} tab
 * @param {string} canvas
 * @param {number[]} size
 * @param {number[]} cell
 * @returns {Promise<[number, number]>}
 */
export async function pointOf(tab, canvas, [rows, cols], [row, col]) {
  const box = await tab.locator(canvas).first().boundingBox();
  assert.ok(box);
  const side = Math.floor(Math.min(box.width / cols, box.height / rows, 88));
  return [
    box.x + box.width / 2 + (col + 0.5 - cols / 2) * side,
    box.y + box.height / 2 + (row + 0.5 - rows / 2) * side,
  ];
}
