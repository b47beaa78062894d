// One state, drawn large on a canvas or small among text.

import { penOf } from "./canvas.js";
import { element } from "./dom.js";
import { Squares } from "./squares.js";

const GRID_GAP = 16;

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
    this.squares = new Squares(first.grids[0], width, height);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Moment} moment
   */
  draw(pen, moment) {
    this.squares = drawGrids(pen, (moment.shown ?? this.first).grids, this.size[0], this.size[1]);
  }

  point() {
    return null;
  }
}
