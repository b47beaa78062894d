// Where the squares of a grid lie on a canvas, and how each is painted.

import { colour, disc, lettering, write } from "./canvas.js";

const LAYER_GAP = 14;
const MOST_SIDE = 72;
/** A smaller square has no room for text. */
export const LEGIBLE_SIDE = 15;

/** @type {Record<string, string | undefined>} */
const RINGS = { s: "start", g: "goal", b: "goal" };

export class Squares {
  /**
   * Makes the squares as large as fits, with the layers side by side.
   * @param {Tiles} grid
   * @param {number} width
   * @param {number} height
   */
  constructor(grid, width, height) {
    const [layers, rows, cols] = grid.size;
    const gap = layers > 1 ? LAYER_GAP : 0;
    /** @param {number} abreast */
    const sideFor = (abreast) =>
      Math.min((width / abreast - gap) / cols, (height / Math.ceil(layers / abreast) - gap) / rows, MOST_SIDE);
    this.abreast = 1;
    for (let abreast = 2; abreast <= layers; abreast++) {
      this.abreast = sideFor(abreast) >= sideFor(this.abreast) ? abreast : this.abreast;
    }
    const side = Math.max(sideFor(this.abreast), 0.5);
    this.side = side > 3 ? Math.floor(side) : side;
    this.grid = grid;
    this.tiles = grid.tiles.split("\n");
    this.gap = gap;
    this.pitch = [cols * this.side + gap, rows * this.side + gap];
    this.width = this.abreast * this.pitch[0];
    this.height = Math.ceil(layers / this.abreast) * this.pitch[1];
    /** @type {Point} */
    this.origin = [0, 0];
  }

  /**
   * The layer, the row and the column of a square.
   * @param {number} square
   */
  position(square) {
    const [, rows, cols] = this.grid.size;
    return [Math.floor(square / cols / rows), Math.floor(square / cols) % rows, square % cols];
  }

  /**
   * @param {number} square
   * @returns {Point}
   */
  centre(square) {
    const [layer, row, col] = this.position(square);
    return [
      this.origin[0] + (layer % this.abreast) * this.pitch[0] + (col + 0.5) * this.side,
      this.origin[1] + Math.floor(layer / this.abreast) * this.pitch[1] + this.gap + (row + 0.5) * this.side,
    ];
  }

  /**
   * The square under a point, or -1.
   * @param {number} x
   * @param {number} y
   */
  at(x, y) {
    return this.tiles.findIndex((_, square) => {
      const [centreX, centreY] = this.centre(square);
      return Math.max(Math.abs(centreX - x), Math.abs(centreY - y)) <= this.side / 2;
    });
  }

  /**
   * The colour of a square that no search has touched.
   * @param {number} square
   */
  ground(square) {
    return colour(this.grid.kinds[square] === "#" ? "wall" : "floor");
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {(square: number) => string} fill
   */
  paint(pen, fill) {
    const seam = this.side >= 9 ? 1 : 0;
    for (let square = 0; square < this.grid.kinds.length; square++) {
      const [left, top] = this.centre(square).map((middle) => middle - this.side / 2);
      if (seam > 0) {
        pen.fillStyle = this.grid.kinds[square] === "#" ? colour("wall") : colour("rule");
        pen.fillRect(left, top, this.side, this.side);
      }
      pen.fillStyle = fill(square);
      pen.fillRect(left + seam, top + seam, Math.ceil(this.side) - seam, Math.ceil(this.side) - seam);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} square
   * @param {string} ink
   */
  ring(pen, square, ink) {
    const [x, y] = this.centre(square);
    pen.lineWidth = Math.max(2, this.side / 12);
    const reach = Math.max(this.side, 12) - pen.lineWidth;
    pen.strokeStyle = ink;
    pen.strokeRect(x - reach / 2, y - reach / 2, reach, reach);
  }

  /**
   * Writes a number on a square, with its tile in the corner, or else the tile alone.
   * @param {CanvasRenderingContext2D} pen
   * @param {number} square
   * @param {string} ground
   * @param {number} [number]
   */
  letter(pen, square, ground, number) {
    const [side, tile, [x, y]] = [this.side, this.tiles[square], this.centre(square)];
    if (side >= LEGIBLE_SIDE && (tile !== "" || number !== undefined)) {
      const size = side * (number === undefined ? 0.55 : 0.42);
      write(pen, String(number ?? tile), [x, y], size, lettering(ground), 0.9 * side);
    }
    if (side >= 2 * LEGIBLE_SIDE && number !== undefined) {
      write(pen, tile, [x - 0.3 * side, y - 0.28 * side], 0.24 * side, lettering(ground), 0.3 * side);
    }
  }

  /**
   * Draws the starts, the goals, and whatever stands on the grid.
   * @param {CanvasRenderingContext2D} pen
   * @param {string} kinds Those to draw.
   */
  marks(pen, kinds) {
    [...this.grid.kinds].forEach((kind, square) => {
      const ring = RINGS[kind];
      if (kinds.includes(kind) && ring !== undefined) {
        this.ring(pen, square, colour(ring));
      } else if (kinds.includes(kind)) {
        disc(pen, this.centre(square), 0.36 * this.side, colour(kind === "p" ? "piece" : "path"));
      }
    });
  }
}
