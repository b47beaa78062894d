// Where the squares of a grid lie on a canvas, and how each is painted.

import { colour, disc, lettering, mixed, write } from "./canvas.js";

const LAYER_GAP = 18;
const MAX_SIDE = 88;
/** A smaller square has no room for text. */
export const LEGIBLE_SIDE = 15;

/** @type {Record<string, string | undefined>} */
const RINGS = { s: "start", g: "goal", b: "goal", h: "path" };

/** @typedef {[fill: string, number?: string]} Look */

export class Squares {
  /**
   * Makes the squares as large as fits in a box, and centres them in it, with the layers side by side.
   * @param {GridData} grid
   * @param {number} width
   * @param {number} height
   * @param {number} left
   */
  constructor(grid, width, height, left = 0) {
    const [layers, rows, cols] = grid.size;
    const gap = layers > 1 ? LAYER_GAP : 0;
    /** @param {number} abreast */
    const sideFor = (abreast) =>
      Math.min((width / abreast - gap) / cols, (height / Math.ceil(layers / abreast) - gap) / rows, MAX_SIDE);
    this.abreast = 1;
    for (let abreast = 2; abreast <= layers; abreast++) {
      this.abreast = sideFor(abreast) >= sideFor(this.abreast) ? abreast : this.abreast;
    }
    const side = Math.max(sideFor(this.abreast), 0.5);
    this.side = side > 3 ? Math.floor(side) : side;
    this.grid = grid;
    this.count = layers * rows * cols;
    this.tiles = grid.tiles.split("\n");
    this.gap = gap;
    this.pitch = [cols * this.side + gap, rows * this.side + gap];
    /** @type {Point} */
    this.origin = [
      left + Math.floor((width + gap - this.abreast * this.pitch[0]) / 2),
      Math.floor((height - Math.ceil(layers / this.abreast) * this.pitch[1]) / 2),
    ];
  }

  get isLegible() {
    return this.side >= LEGIBLE_SIDE && this.grid.scale === 1;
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
   * The first cell of the puzzle that a square stands for, without a layer on a flat board.
   * @param {number} square
   */
  cell(square) {
    const { origin, scale } = this.grid;
    const offsets = this.position(square).map((part, axis) => (axis === 0 ? part : part * scale));
    return offsets.slice(-origin.length).map((offset, axis) => offset + origin[axis]);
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
   * The name of the colour of a square's tile, if it has one.
   * @param {number} square
   */
  hue(square) {
    const digit = this.grid.hues[square] ?? ".";
    return digit === "." ? null : `hue-${Number.parseInt(digit, 36)}`;
  }

  /**
   * The colour of a square that no search has touched.
   * @param {number} square
   */
  ground(square) {
    const hue = this.hue(square);
    if (this.grid.kinds[square] === "#") {
      return hue === null ? colour("wall") : mixed(hue, "black", 0.42);
    }
    return colour(this.grid.marks[square] === "c" ? "frontier" : "floor");
  }

  /**
   * Draws the whole grid. `beneath` draws what lies over the squares but under their pieces and letters.
   * @param {CanvasRenderingContext2D} pen
   * @param {(square: number) => Look} look
   * @param {(looks: Look[]) => void} beneath
   */
  draw(pen, look = (square) => [this.ground(square)], beneath = () => {}) {
    const looks = Array.from({ length: this.count }, (_, square) => look(square));
    this.fill(pen, looks);
    this.headings(pen);
    beneath(looks);
    const fills = looks.map(([fill], square) => this.piece(pen, square) ?? fill);
    looks.forEach(([fill, number], square) => {
      this.letter(pen, square, fills[square], fills[square] === fill ? number : undefined);
    });
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Look[]} looks
   */
  fill(pen, looks) {
    const seam = this.side >= 9 ? 0.5 : 0;
    looks.forEach(([fill], square) => {
      const [left, top] = this.centre(square).map((middle) => middle - this.side / 2);
      const inset = this.grid.kinds[square] === "#" && this.hue(square) === null ? 0 : seam;
      if (inset > 0) {
        pen.fillStyle = colour("rule");
        pen.fillRect(left, top, this.side, this.side);
      }
      pen.fillStyle = fill;
      pen.fillRect(left + inset, top + inset, Math.ceil(this.side) - 2 * inset, Math.ceil(this.side) - 2 * inset);
    });
  }

  /** @param {CanvasRenderingContext2D} pen */
  headings(pen) {
    const [layers, rows, cols] = this.grid.size;
    for (let layer = 0; layer < layers && layers > 1; layer++) {
      const [x, y] = this.centre(layer * rows * cols);
      const above = y - (this.side + this.gap) / 2;
      write(
        pen,
        `layer ${this.grid.origin[0] + layer}`,
        [x + ((cols - 1) * this.side) / 2, above],
        12,
        colour("faint"),
      );
    }
  }

  /**
   * Draws the piece on a square, stretched over the neighbours that it joins, and gives its colour.
   * @param {CanvasRenderingContext2D} pen
   * @param {number} square
   */
  piece(pen, square) {
    const [{ kinds, size }, { side, tiles }, hue] = [this.grid, this, this.hue(square)];
    if (hue === null || kinds[square] === "#") {
      return null;
    }
    const [[, rows, cols], [, row, col], [x, y]] = [size, this.position(square), this.centre(square)];
    /** @param {number} step */
    const joins = (step) => kinds[square + step] === "x" && tiles[square + step] === tiles[square];
    const [right, below] = [Number(col + 1 < cols && joins(1)), Number(row + 1 < rows && joins(cols))];
    const corner = right && below && joins(cols + 1) ? 1 : 0;
    const [reach, radius] = [0.43 * side, (kinds[square] === "o" ? 0.3 : 0.16) * side];
    pen.beginPath();
    pen.roundRect(x - reach, y - reach, 2 * reach + right * side, 2 * reach + corner * side, radius);
    pen.roundRect(x - reach, y - reach, 2 * reach, 2 * reach + below * side, radius);
    pen.fillStyle = colour(hue);
    pen.fill();
    return colour(hue);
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
   * @param {string} [number]
   */
  letter(pen, square, ground, number) {
    const [side, tile, [x, y]] = [this.side, this.tiles[square], this.centre(square)];
    if (side >= LEGIBLE_SIDE && (number || tile)) {
      pen.globalAlpha = this.grid.kinds[square] === "#" && this.hue(square) === null ? 0.55 : 1;
      write(pen, number || tile, [x, y], side * (number ? 0.42 : 0.55), lettering(ground), 0.8 * side);
      pen.globalAlpha = 1;
    }
    if (side >= 2 * LEGIBLE_SIDE && number) {
      write(pen, tile, [x - 0.28 * side, y - 0.26 * side], 0.24 * side, lettering(ground), 0.3 * side);
    }
  }

  /**
   * Draws the starts, the goals, and whatever stands on the grid.
   * @param {CanvasRenderingContext2D} pen
   * @param {string} wanted The letters of the marks to draw.
   */
  marks(pen, wanted = "sgbwhp") {
    [...this.grid.marks].forEach((mark, square) => {
      const ring = RINGS[mark];
      if (wanted.includes(mark) && ring !== undefined) {
        this.ring(pen, square, colour(ring));
      } else if (wanted.includes(mark)) {
        disc(pen, this.centre(square), 0.36 * this.side, colour(mark === "p" ? "piece" : "path"));
      }
    });
  }
}
