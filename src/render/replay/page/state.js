// One state, drawn large on a canvas or small among text.

import { colour, penOf } from "./canvas.js";
import { element } from "./dom.js";
import { Squares } from "./squares.js";

const GRID_GAP = 16;
const MAX_TEXT_SIZE = 26;

/**
 * Whether a state has a picture, rather than only its variables in words.
 * @param {StateData} state
 */
export function isDrawn({ grids, isText }) {
  return grids.length > 0 || isText === true;
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {string[]} lines
 * @param {number} width
 * @param {number} height
 */
function drawText(pen, lines, width, height) {
  const [advance, leading, cols] = [0.61, 1.4, Math.max(...lines.map((line) => line.length))];
  const size = Math.min(width / (advance * cols), height / (leading * lines.length), MAX_TEXT_SIZE);
  Object.assign(pen, { font: `${size}px monospace`, textAlign: "left", fillStyle: colour("ink") });
  lines.forEach((line, row) => {
    pen.fillText(
      line,
      (width - advance * size * cols) / 2,
      height / 2 + (row + 0.5 - lines.length / 2) * leading * size,
    );
  });
}

/**
 * Draws grids side by side, and gives the squares of the first.
 * @param {CanvasRenderingContext2D} pen
 * @param {GridData[]} grids
 * @param {number} width
 * @param {number} height
 * @returns {Squares | null}
 */
export function drawGrids(pen, grids, width, height) {
  const pitch = (width + GRID_GAP) / grids.length;
  const all = grids.map((grid, index) => new Squares(grid, pitch - GRID_GAP, height, Math.floor(index * pitch)));
  for (const squares of all) {
    squares.draw(pen);
    squares.marks(pen);
  }
  return all[0] ?? null;
}

/**
 * @param {GridData} grid
 * @param {number} side That of a square, unless the grid would then be wider than `maxWidth`.
 * @param {number} maxWidth
 */
export function thumbnail(grid, side, maxWidth) {
  const [layers, rows, cols] = grid.size;
  const width = Math.min(maxWidth, layers * cols * side);
  const height = Math.ceil((width * rows) / (layers * cols)) + (layers > 1 ? GRID_GAP : 0);
  const canvas = element("canvas", { className: "thumbnail" });
  canvas.style.width = `${width}px`;
  drawGrids(penOf(canvas, width, height), [grid], width, height);
  return canvas;
}

/** @param {StateData} state */
export function stateElements({ lines, grids }) {
  /** @param {string} text */
  const lined = (text) => element("div", { className: "lines" }, text);
  return [...grids.flatMap((grid) => [lined(grid.title), thumbnail(grid, 28, 250)]), lined(lines.join("\n"))];
}

/**
 * The state that is being visited, or that the path has come to.
 * @implements {View}
 */
export class StateView {
  /**
   * @param {StateData} first What to draw at a moment that has no state.
   * @param {number} width
   * @param {number} height
   */
  constructor(first, width, height) {
    this.first = first;
    this.size = [width, height];
    /** @type {Squares | null} */
    this.squares = first.grids.length > 0 ? new Squares(first.grids[0], width, height) : null;
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Moment} moment
   */
  draw(pen, moment) {
    const [{ grids, lines }, [width, height]] = [moment.shown ?? this.first, this.size];
    this.squares = drawGrids(pen, grids, width, height);
    if (grids.length === 0) {
      drawText(pen, lines, width, height);
    }
  }

  point() {
    return null;
  }
}
