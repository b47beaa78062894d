// The search on its board: the frontier spreading, each cell's way back, and then the path.

import { colour, disc, grouped, strokes, visitColour, write } from "./canvas.js";
import { LEGIBLE_SIDE, Squares } from "./squares.js";

/** @implements {View} */
export class BoardView {
  /**
   * @param {Replay} replay
   * @param {Ground} board
   * @param {number} width
   * @param {number} height
   */
  constructor(replay, board, width, height) {
    this.replay = replay;
    this.board = board;
    this.squares = new Squares(board, width, height);
    this.squares.origin = [
      Math.floor((width - this.squares.width) / 2),
      Math.floor((height - this.squares.height) / 2),
    ];
  }

  /**
   * The colour of a square, and its number if it has one yet.
   * @param {number} square
   * @param {Moment} moment
   * @returns {[string, number?]}
   */
  look(square, { time, end, isAnswer }) {
    const { met, visited, cost, answer } = this.board;
    if (isAnswer && answer.length > 0) {
      return answer[square] ?? [this.squares.ground(square)];
    }
    if (visited[square] >= 0 && visited[square] <= time) {
      return [visitColour(visited[square] / end), cost[square]];
    }
    return [met[square] >= 0 && met[square] <= time ? colour("frontier") : this.squares.ground(square)];
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Moment} moment
   */
  draw(pen, moment) {
    const { squares, board } = this;
    const looks = board.met.map((_, square) => this.look(square, moment));
    squares.paint(pen, (square) => looks[square][0]);
    this.headings(pen);
    if (squares.side >= 5 && moment.steps === 0 && !moment.isAnswer) {
      this.waysBack(pen, looks, moment.shown?.square ?? null);
    }
    looks.forEach(([fill, number], square) => {
      squares.letter(pen, square, fill, board.scale === 1 ? number : undefined);
    });
    squares.marks(pen, moment.isAnswer ? "sgb" : "sg");
    const current = moment.shown?.square ?? null;
    if (moment.steps > 0) {
      this.path(pen, this.replay.path[moment.steps - 1].step);
    } else if (current !== null) {
      squares.ring(pen, current, colour("ink"));
    }
  }

  /** @param {CanvasRenderingContext2D} pen */
  headings(pen) {
    const [layers, rows, cols] = this.board.size;
    for (let layer = 0; layer < layers && layers > 1; layer++) {
      const [x, y] = this.squares.centre(layer * rows * cols);
      const above = y - (this.squares.side + this.squares.gap) / 2;
      const heading = `layer ${this.board.origin[0] + layer}`;
      write(pen, heading, [x + ((cols - 1) * this.squares.side) / 2, above], 12, colour("faint"));
    }
  }

  /**
   * A line from each visited square towards the one that it was reached from. It leaves their numbers clear.
   * Long lines would hide the board, so of those only the current square's is drawn.
   * @param {CanvasRenderingContext2D} pen
   * @param {[string, number?][]} looks
   * @param {number | null} current
   */
  waysBack(pen, looks, current) {
    const { squares, board } = this;
    const clear = squares.side >= LEGIBLE_SIDE && board.scale === 1 ? 0.3 * squares.side : 0;
    /** @type {[Point, Point][]} */
    const segments = [];
    board.from.forEach((from, square) => {
      if (from >= 0 && from !== square && looks[square][1] !== undefined) {
        const [[x, y], [fromX, fromY]] = [squares.centre(square), squares.centre(from)];
        const length = Math.hypot(fromX - x, fromY - y);
        if (length > 1.5 * squares.side && square !== current) {
          return;
        }
        const share = clear / length;
        const [insetX, insetY] = [(fromX - x) * share, (fromY - y) * share];
        segments.push([
          [x + insetX, y + insetY],
          [fromX - insetX, fromY - insetY],
        ]);
      }
    });
    strokes(pen, segments, Math.max(1, squares.side / 26), `${colour("ink")}66`);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} last The step to stop at.
   */
  path(pen, last) {
    const { squares } = this;
    const stops = this.board.route.filter(([step]) => step <= last);
    /** @param {boolean} leaps */
    const segments = (leaps) =>
      stops.flatMap(([, square, isLeap], index) =>
        index > 0 && isLeap === leaps
          ? [/** @type {[Point, Point]} */ ([squares.centre(stops[index - 1][1]), squares.centre(square)])]
          : [],
      );
    strokes(pen, segments(false), Math.max(2.5, squares.side / 8), colour("path"));
    pen.setLineDash([4, 7]);
    strokes(pen, segments(true), 2, colour("path"));
    pen.setLineDash([]);
    const isNumbered = squares.side >= LEGIBLE_SIDE && this.board.scale === 1;
    for (const [step, square] of isNumbered ? stops : stops.slice(-1)) {
      disc(pen, squares.centre(square), Math.max(0.36 * squares.side, isNumbered ? 9 : 5), colour("path"));
      if (isNumbered) {
        const size = Math.max(0.4 * squares.side, 10);
        write(pen, String(step), squares.centre(square), size, colour("paper"), 1.5 * size);
      }
    }
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {Moment} moment
   * @returns {Tip | null}
   */
  point(x, y, { time }) {
    const { board, squares } = this;
    const square = squares.at(x, y);
    if (square < 0) {
      return null;
    }
    const offsets = squares.position(square).map((part, axis) => (axis === 0 ? part : part * board.scale));
    const cell = `(${offsets.slice(-board.origin.length).map((offset, axis) => offset + board.origin[axis])})`;
    const facts = [
      board.scale === 1 ? `${cell} ${squares.tiles[square]}` : `${board.scale} by ${board.scale} from ${cell}`,
    ];
    if (board.met[square] < 0 || board.met[square] > time) {
      facts.push(board.kinds[square] === "#" ? "blocked" : "not reached");
      return { facts, shown: { lines: [], grids: [] } };
    }
    const isVisited = board.visited[square] >= 0 && board.visited[square] <= time;
    facts.push(
      `distance ${board.cost[square]}`,
      isVisited ? `visit ${grouped(board.visited[square])}` : "on the frontier",
    );
    if (board.counts[square] > 1) {
      facts.push(`the first of ${grouped(board.counts[square])} states here`);
    }
    return { facts, shown: { lines: board.states.slice(square, square + 1), grids: [] } };
  }
}
