// Takes the manual's screenshots from the built site.

import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { prints, visit } from "./site.js";

/** @param {string} name */
function imagePath(name) {
  return fileURLToPath(new URL(`../../docs/images/${name}.png`, import.meta.url));
}

/** The puzzle, its output, and the position of the slider. @type {[string, string, number][]} */
const LESSON = [
  ["knight-cow", "5", 9],
  ["catch-that-cow", "4", 7],
  ["bomberman", "(7,11)\n10", 25],
  ["cell-count", "4", 14],
];

test("the playground", () =>
  visit(async (tab) => {
    await tab.locator("#paint").waitFor();
    await tab.fill(".slider", "15");
    await tab.locator(".slider").blur();
    await tab.screenshot({ path: imagePath("playground") });
  }));

test("the lesson", () =>
  visit(
    async (tab) => {
      await tab.getByRole("button", { name: "Side by side" }).click();
      await tab.getByText(/^find any →/).waitFor();
      for (const [puzzle, output, position] of LESSON) {
        await tab.selectOption("#library", puzzle);
        await prints(tab, output);
        await tab.fill(".slider", String(position));
        await tab.locator(".panes").screenshot({ path: imagePath(`lesson-${puzzle}`) });
      }
    },
    { viewport: { width: 1800, height: 790 } },
  ));
