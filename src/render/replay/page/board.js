// The search on its board: the frontier spreading, the moves of each visit, and then the path.

import { arrow, colour, disc, mixed, shortened, strokes, through, write } from "./canvas.js";
import { grouped } from "./dom.js";
import { Squares } from "./squares.js";

/** @typedef {import("./squares.js").Look} BoardLook */

/** @implements {View} */
export class BoardView {
  /**
   * @param {Replay} replay
   * @param {BoardData} board
   * @param {number} width
   * @param {number} height
   */
  constructor(replay, board, width, height) {
    this.replay = replay;
    this.board = board;
    this.size = [width, height];
    this.squares = new Squares(board, width, height);
  }

  /**
   * The board with the pieces of one state on it, if the state's own picture is of the same squares.
   * @param {StateData | null} state
   */
  squaresWith(state) {
    const [grid, { size, origin, scale }] = [state?.grids[0], this.board];
    const fits = grid !== undefined && `${grid.size} ${grid.origin} ${grid.scale}` === `${size} ${origin} ${scale}`;
    return fits ? new Squares(grid, this.size[0], this.size[1]) : this.squares;
  }

  /**
   * @param {Squares} squares
   * @param {number} square
   * @param {Moment} moment
   * @returns {BoardLook}
   */
  look(squares, square, { time, end, isAnswer, steps }) {
    const { met, visited, numbers, answer } = this.board;
    if (isAnswer && answer.length > 0) {
      return answer[square] ?? [squares.ground(square)];
    }
    if (steps > 0 && squares !== this.squares) {
      return [squares.ground(square)];
    }
    if (visited[square] >= 0 && visited[square] <= time) {
      return [mixed("early", "late", visited[square] / end), numbers[square]];
    }
    const isMet = met[square] >= 0 && met[square] <= time;
    return [isMet ? mixed("frontier", "floor", isAnswer ? 0.6 : 0) : squares.ground(square)];
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Moment} moment
   * @param {number | null} marked
   */
  draw(pen, moment, marked) {
    const { nodes, path } = this.replay;
    const squares = this.squaresWith(moment.shown);
    const hasPieces = squares !== this.squares;
    squares.draw(
      pen,
      (square) => this.look(squares, square, moment),
      (looks) => (moment.trail.length > 0 ? this.trail(pen, moment) : this.waysBack(pen, looks, moment)),
    );
    this.squares.marks(pen, moment.isAnswer ? "sgb" : "sg");
    /** @type {(square: number | null | undefined, name: string) => void} */
    const ring = (square, name) => (typeof square === "number" ? squares.ring(pen, square, colour(name)) : undefined);
    if (!moment.isAnswer) {
      this.moves(pen, moment);
      ring(nodes[moment.visit?.best?.[1] ?? -1]?.square, "goal");
      ring(moment.visit && moment.shown?.square, "ink");
    } else if (moment.steps > 0) {
      this.path(pen, path[moment.steps - 1].step, hasPieces);
    }
    squares.marks(pen, hasPieces ? "wp" : "");
    ring(nodes[marked ?? -1]?.square, "path");
  }

  /**
   * A line from each visited square towards the one that it was reached from. It leaves their numbers clear.
   * Long lines would hide the board, so they are left out.
   * @param {CanvasRenderingContext2D} pen
   * @param {BoardLook[]} looks
   * @param {Moment} moment
   */
  waysBack(pen, looks, moment) {
    const { squares, board } = this;
    if (squares.side < 5 || moment.isAnswer) {
      return;
    }
    const segments = board.from.flatMap((from, square) => {
      if (from < 0 || from === square || looks[square][1] === undefined) {
        return [];
      }
      const [own, other] = [squares.centre(square), squares.centre(from)];
      const isShort = Math.hypot(own[0] - other[0], own[1] - other[1]) <= 1.5 * squares.side;
      return isShort ? [shortened(own, other, squares.isLegible ? 0.3 * squares.side : 0)] : [];
    });
    strokes(pen, segments, Math.max(1, squares.side / 26), colour("faint"));
  }

  /**
   * Depth first: the whole way to the state being visited and, dashed, the part that has just been backed out of.
   * @param {CanvasRenderingContext2D} pen
   * @param {Moment} moment
   */
  trail(pen, { trail, abandoned, time }) {
    const { squares, board, replay } = this;
    /** @param {(number | null)[]} line */
    const segments = (line) =>
      through(line.flatMap((square) => (square === null ? [] : [squares.centre(square)]))).map(([from, to]) =>
        shortened(from, to, squares.isLegible ? 0.27 * squares.side : 0),
      );
    let line = trail.map((node) => replay.nodes[node].square);
    if (time > replay.listed) {
      // The nodes are only a sample, but each square knows where it was first reached from.
      line = line.slice(-1);
      for (let at = board.from[line[0] ?? -1]; at >= 0 && line.length < squares.count; at = board.from[at]) {
        line.push(at);
      }
    }
    const weight = Math.max(2, squares.side / 7);
    strokes(pen, segments(line), weight, colour("path"));
    strokes(pen, segments(abandoned.map((node) => replay.nodes[node].square)), weight / 2, colour("refused"), [2, 5]);
  }

  /**
   * An arrow for each move of a visit that added a state, and a cross where one was refused.
   * @param {CanvasRenderingContext2D} pen
   * @param {Moment} moment
   */
  moves(pen, { visit, shown }) {
    const [{ squares, replay }, from] = [this, shown?.square ?? null];
    if (visit === null || from === null || !squares.isLegible) {
      return;
    }
    const [centre, side] = [squares.centre(from), squares.side];
    for (const [, fate, index, aim] of visit.moves) {
      const square = fate === "refused" ? aim : replay.nodes[index].square;
      if (square === null || square === from) {
        continue;
      }
      const shaft = shortened(centre, squares.centre(square), 0.28 * side);
      if (fate === "added" || fate === "requeued") {
        strokes(pen, arrow(shaft, 0.2 * side), Math.max(2, side / 16), colour("start"));
      } else if (fate === "refused") {
        strokes(pen, [shaft], 1.5, colour("refused"), [2, 4]);
        disc(pen, shaft[1], 0.17 * side, colour("refused"));
        write(pen, "×", shaft[1], 0.32 * side, colour("paper"));
      } else {
        strokes(pen, [shaft], 1.5, colour("faint"), [2, 4]);
      }
    }
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number} last The step to stop at.
   * @param {boolean} isFaint Whether it must leave the pieces of a state in view.
   */
  path(pen, last, isFaint) {
    const { squares } = this;
    const points = this.board.route.filter(([step]) => step <= last);
    const all = through(points.map(([, square]) => squares.centre(square)));
    /** @param {boolean} leaps */
    const segments = (leaps) => all.filter((_, before) => points[before + 1][2] === leaps);
    pen.globalAlpha = isFaint ? 0.35 : 1;
    strokes(pen, segments(false), Math.max(2.5, squares.side / (isFaint ? 16 : 8)), colour("path"));
    strokes(pen, segments(true), 2, colour("path"), [4, 7]);
    pen.globalAlpha = 1;
    for (const [step, square] of isFaint ? [] : points.slice(squares.isLegible ? 0 : -1)) {
      const isEnd = "sg".includes(this.board.marks[square] ?? ".");
      const radius = Math.max(0.36 * squares.side, squares.isLegible ? 9 : 5);
      disc(pen, squares.centre(square), radius, colour(isEnd && step === 0 ? "start" : isEnd ? "goal" : "path"));
      if (squares.isLegible) {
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
    const cell = `(${squares.cell(square)})`;
    const facts = [
      board.scale === 1 ? `${cell} ${squares.tiles[square]}` : `${board.scale} by ${board.scale} from ${cell}`,
    ];
    if (board.met[square] < 0 || board.met[square] > time) {
      facts.push(board.kinds[square] === "#" ? "blocked" : "not reached");
      return { facts, state: { lines: [], grids: [] } };
    }
    const isVisited = board.visited[square] >= 0 && board.visited[square] <= time;
    if (board.numbers[square] !== "" && (isVisited || this.replay.measure === null)) {
      facts.push(`${this.replay.measure ?? "distance"} ${grouped(board.numbers[square])}`);
    }
    facts.push(isVisited ? `visit ${grouped(board.visited[square])}` : "on the frontier");
    if (board.counts[square] > 1) {
      facts.push(`the first of ${grouped(board.counts[square])} states here`);
    }
    return { facts, state: { lines: board.states.slice(square, square + 1), grids: [] } };
  }
}
