// A state beside the canvas or under the pointer. The puzzle's own text only ever becomes text.

import { colour, penOf } from "./canvas.js";
import { Squares } from "./squares.js";

const GRID_WIDTH = 250;
const GRID_SIDE = 44;

/**
 * @param {string} tag
 * @param {string} text
 * @param {string} [className]
 */
export function textElement(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/** @param {Tiles} grid */
function gridElement(grid) {
  const [layers, rows, cols] = grid.size;
  const squares = new Squares(grid, Math.min(GRID_WIDTH, layers * cols * GRID_SIDE), layers * rows * GRID_SIDE);
  const canvas = Object.assign(document.createElement("canvas"), { className: "grid" });
  canvas.style.width = `${squares.width}px`;
  const pen = penOf(canvas, squares.width, squares.height);
  /** @param {number} square */
  const fill = (square) => (grid.kinds[square] === "h" ? colour("path") : squares.ground(square));
  squares.paint(pen, fill);
  // Under pieces, the tiles only say where things stood at first.
  pen.globalAlpha = grid.kinds.includes("p") ? 0.4 : 1;
  squares.tiles.forEach((_, square) => {
    squares.letter(pen, square, fill(square));
  });
  pen.globalAlpha = 1;
  squares.marks(pen, "gp");
  return canvas;
}

/** @param {Pick<Shown, "lines" | "grids">} shown */
export function stateElements({ lines, grids }) {
  const drawn = grids.flatMap((grid) => [textElement("div", grid.title, "lines"), gridElement(grid)]);
  return [...drawn, textElement("div", lines.join("\n"), "lines")];
}
