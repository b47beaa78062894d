// One strategy's part of the player: its picture, its frontier and its visit.

import { BoardView } from "./board.js";
import { penOf } from "./canvas.js";
import { element } from "./dom.js";
import { frontierElements } from "./frontier.js";
import { isDrawn, StateView, stateElements } from "./state.js";
import { momentAt } from "./timeline.js";
import { TreeView } from "./tree.js";
import { figureElements, visitElements } from "./visit.js";

/** @type {Record<string, string | undefined>} */
const STRATEGY_NAMES = {
  bfs: "Breadth first",
  dfs: "Depth first",
  dijkstra: "Dijkstra",
  astar: "A*",
  idastar: "IDA*",
  bellman: "Bellman-Ford",
};

/**
 * A state of the replay that is drawn, if it draws its states.
 * @param {Replay} replay
 */
export function firstDrawn({ nodes, path }) {
  return [nodes[0], path[0]].find((state) => state !== undefined && isDrawn(state)) ?? null;
}

export class Pane {
  /** @param {(strategy: string) => void} choose Is called when the reader picks a strategy. */
  constructor(choose) {
    this.strategy = element("select", { className: "strategy", ariaLabel: "Strategy" });
    this.caption = element("span", { className: "caption" });
    this.figures = element("span", { className: "figures" });
    this.canvas = element("canvas", { role: "img", ariaLabel: "The search so far" });
    this.tip = element("div", { className: "tip", role: "tooltip", hidden: true });
    this.stage = element("div", { className: "stage" }, this.canvas, this.tip);
    this.frontier = element("div", { className: "frontier" });
    this.visit = element("div", { className: "visit" });
    const header = element("header", {}, this.strategy, this.caption, this.figures);
    const body = element("div", { className: "body" }, this.stage, this.frontier, this.visit);
    this.root = element("section", { className: "pane" }, header, body);

    /** @type {{replay: Replay, view: View, moment: Moment, showsTree: boolean} | null} */
    this.shown = null;
    /** @type {Point | null} */
    this.pointer = null;
    /** @type {number | null} */
    this.marked = null;

    this.strategy.addEventListener("change", () => choose(this.strategy.value));
    this.canvas.addEventListener("pointermove", (event) => this.point([event.offsetX, event.offsetY]));
    this.canvas.addEventListener("pointerdown", (event) => this.point([event.offsetX, event.offsetY]));
    this.canvas.addEventListener("pointerleave", () => this.point(null));
    body.addEventListener("pointerover", ({ target }) => this.mark(target));
    body.addEventListener("pointerleave", () => this.mark(null));
    new ResizeObserver(() => this.layOut()).observe(this.canvas);
  }

  /**
   * @param {Replay} replay
   * @param {string[]} strategies Those that the reader may pick.
   * @param {boolean} showsTree
   */
  load(replay, strategies, showsTree) {
    this.strategy.replaceChildren(...strategies.map((word) => new Option(STRATEGY_NAMES[word] ?? word, word)));
    this.strategy.value = replay.strategy;
    this.strategy.disabled = strategies.length < 2;
    this.caption.textContent = replay.caption;
    this.marked = null;
    this.shown = { replay, view: this.viewOf(replay, showsTree), moment: momentAt(replay, 0), showsTree };
  }

  /**
   * @param {Replay} replay
   * @param {boolean} showsTree
   * @returns {View}
   */
  viewOf(replay, showsTree) {
    const [width, height, drawn] = [this.canvas.clientWidth, this.canvas.clientHeight, firstDrawn(replay)];
    if (!showsTree && replay.board !== null) {
      return new BoardView(replay, replay.board, width, height);
    }
    return showsTree || drawn === null ? new TreeView(replay, width, height) : new StateView(drawn, width, height);
  }

  layOut() {
    if (this.shown !== null) {
      this.shown.view = this.viewOf(this.shown.replay, this.shown.showsTree);
      this.draw();
    }
  }

  /** @param {number} tick */
  seek(tick) {
    if (this.shown !== null) {
      const { replay } = this.shown;
      const moment = momentAt(replay, tick);
      this.shown.moment = moment;
      this.figures.replaceChildren(...figureElements(replay, moment));
      this.frontier.replaceChildren(...frontierElements(replay, moment));
      this.visit.replaceChildren(...visitElements(replay, moment));
      this.draw();
    }
  }

  draw() {
    const { canvas, shown } = this;
    if (shown !== null && canvas.clientWidth > 0) {
      shown.view.draw(penOf(canvas, canvas.clientWidth, canvas.clientHeight), shown.moment, this.marked);
      this.point(this.pointer);
    }
  }

  /**
   * Rings the state whose entry or move is pointed at.
   * @param {EventTarget | null} target
   */
  mark(target) {
    const node = target instanceof Element ? target.closest("[data-node]")?.getAttribute("data-node") : null;
    const marked = node ? Number(node) : null;
    if (marked !== this.marked) {
      this.marked = marked;
      this.draw();
    }
  }

  /** @param {Point | null} pointer */
  point(pointer) {
    const { canvas, shown, tip: box } = this;
    const tip = pointer && shown?.view.point(...pointer, shown.moment);
    this.pointer = pointer;
    box.hidden = !tip;
    if (pointer && tip) {
      const facts = tip.facts.map((fact, index) => element(index === 0 ? "b" : "div", {}, fact));
      box.replaceChildren(...facts, ...stateElements(tip.state));
      const [x, y] = pointer;
      const left = x + box.offsetWidth + 16 > canvas.clientWidth ? x - box.offsetWidth - 16 : x + 16;
      box.style.left = `${Math.max(left, 0)}px`;
      box.style.top = `${Math.max(Math.min(y + 16, canvas.clientHeight - box.offsetHeight), 0)}px`;
    }
  }
}
