// The page of `--html`: a player for the data that is written into it.

import { element } from "./dom.js";
import { Player } from "./player.js";

/** @type {Page} */
const page = JSON.parse(document.getElementById("data")?.textContent ?? "");
const root = element("main");
document.title = page.title;
document.body.prepend(element("h1", {}, page.title), root, element("p", { className: "notes" }, page.note ?? ""));
if (page.searches.length > 0) {
  const player = new Player(root, null);
  player.isComparing = true;
  player.load(page.searches, 0);
  document.addEventListener("keydown", (event) => player.pressKey(event));
}
