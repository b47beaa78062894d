// The page itself: the line of moments, and the buttons, slider, keys and pointer that move along it.

import { BoardView } from "./board.js";
import { grouped, penOf } from "./canvas.js";
import { stateElements, textElement } from "./panel.js";
import { TreeView } from "./tree.js";

/** At normal speed, a search takes at most this many seconds and its path this many, at no slower a rate than this. */
const SEARCH_SECONDS = 10;
const PATH_SECONDS = 4;
const LEAST_RATE = 4;

/** @param {string} id */
function part(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {Page} */
const page = JSON.parse(part("data").textContent ?? "");
const canvas = /** @type {HTMLCanvasElement} */ (part("canvas"));
const slider = /** @type {HTMLInputElement} */ (part("slider"));
const speed = /** @type {HTMLSelectElement} */ (part("speed"));
const chooser = /** @type {HTMLSelectElement} */ (part("search"));

/**
 * The start, each sampled visit, and then each step of the path or else the answer.
 * @param {Replay} replay
 */
function momentsOf({ frames, nodes, path, starts }) {
  const [end, , waiting] = frames.at(-1) ?? [0, 0, starts];
  /** @type {Moment} */
  const ended = { time: end, end, waiting, node: null, steps: 0, isAnswer: true, shown: null };
  const searching = { ...ended, isAnswer: false };
  return [
    { ...searching, time: 0, waiting: starts, shown: starts > 0 ? nodes[0] : null },
    ...frames.map(([time, node, waiting]) => ({ ...searching, time, waiting, node, shown: nodes[node] })),
    ...path.map((shown, index) => ({ ...ended, steps: index + 1, shown })),
    ...(path.length === 0 ? [ended] : []),
  ];
}

class Player {
  /** @param {Replay} replay */
  constructor(replay) {
    this.replay = replay;
    this.moments = momentsOf(replay);
    /** It has a fraction while the replay runs. */
    this.position = 0;
    /** @type {number | null} */
    this.request = null;
    /** @type {Point | null} */
    this.pointer = null;
    this.showsBoard = replay.board !== null;
    this.view = this.viewThatFits();
    slider.max = String(this.moments.length - 1);
    part("strategy").textContent = replay.strategy;
    part("caption").textContent = page.searches.length > 1 ? "" : replay.caption;
    part("notes").textContent = [...replay.notes, page.note ?? ""].join(" ");
    part("views").hidden = replay.board === null;
    this.draw();
  }

  get moment() {
    return this.moments[Math.floor(this.position)];
  }

  /** @returns {View} */
  viewThatFits() {
    const { board } = this.replay;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    return this.showsBoard && board !== null
      ? new BoardView(this.replay, board, width, height)
      : new TreeView(this.replay, width, height);
  }

  /** @param {boolean} showsBoard */
  layOut(showsBoard) {
    this.showsBoard = showsBoard && this.replay.board !== null;
    this.view = this.viewThatFits();
    this.draw();
  }

  /** @param {number} position */
  seek(position) {
    const before = this.moment;
    this.position = Math.max(0, Math.min(position, this.moments.length - 1));
    if (this.moment !== before) {
      this.draw();
    }
  }

  /** @param {number} steps */
  step(steps) {
    this.pause();
    this.seek(Math.floor(this.position) + steps);
  }

  pause() {
    cancelAnimationFrame(this.request ?? 0);
    this.request = null;
    part("play").textContent = "Play";
  }

  toggle() {
    if (this.request !== null) {
      this.pause();
      return;
    }
    const [last, { frames, path }] = [this.moments.length - 1, this.replay];
    this.seek(this.position === last ? 0 : this.position);
    part("play").textContent = "Pause";
    let before = performance.now();
    const advance = () => {
      const rate = this.moment.isAnswer ? path.length / PATH_SECONDS : frames.length / SEARCH_SECONDS;
      const seconds = Math.min((performance.now() - before) / 1000, 0.5);
      before = performance.now();
      this.seek(this.position + seconds * Math.max(rate, LEAST_RATE) * Number(speed.value));
      this.request = requestAnimationFrame(advance);
      if (this.position === last) {
        this.pause();
      }
    };
    advance();
  }

  draw() {
    const { moment } = this;
    this.view.draw(penOf(canvas, canvas.clientWidth, canvas.clientHeight), moment);
    slider.value = String(Math.floor(this.position));
    part("show-board").ariaPressed = String(this.showsBoard);
    part("show-tree").ariaPressed = String(!this.showsBoard);
    part("visits").textContent = grouped(moment.time);
    part("waiting").textContent = grouped(moment.waiting);
    part("distance").textContent = moment.shown === null ? "–" : grouped(moment.shown.cost);
    part("legend").hidden = moment.isAnswer && moment.steps === 0 && this.showsBoard;
    part("phase").textContent = this.phase();
    part("state").replaceChildren(...(moment.shown === null ? [] : stateElements(moment.shown)));
    this.point(this.pointer);
  }

  phase() {
    const { time, steps, isAnswer, shown } = this.moment;
    const { path, caption } = this.replay;
    const label = shown?.label ? `: ${shown.label}` : "";
    if (steps > 0) {
      return `Path, step ${grouped(path[steps - 1].step)} of ${grouped(path[path.length - 1].step)}${label}`;
    }
    if (isAnswer) {
      return caption;
    }
    return time === 0 ? "Start" : `Visit ${grouped(time)}${label}`;
  }

  /** @param {Point | null} pointer */
  point(pointer) {
    const [box, tip] = [part("tip"), pointer && this.view.point(...pointer, this.moment)];
    this.pointer = pointer;
    box.hidden = tip === null;
    if (pointer !== null && tip !== null) {
      const facts = tip.facts.map((fact, index) => textElement(index === 0 ? "b" : "div", fact));
      box.replaceChildren(...facts, ...stateElements(tip.shown));
      const [x, y] = pointer;
      box.style.left = `${x + box.offsetWidth + 16 > canvas.clientWidth ? Math.max(x - box.offsetWidth - 16, 0) : x + 16}px`;
      box.style.top = `${Math.max(Math.min(y + 16, canvas.clientHeight - box.offsetHeight), 0)}px`;
    }
  }
}

function start() {
  chooser.append(...page.searches.map(({ caption }) => new Option(caption)));
  let player = new Player(page.searches[0]);
  /** @type {Record<string, (() => void) | undefined>} */
  const keys = {
    " ": () => player.toggle(),
    ArrowLeft: () => player.step(-1),
    ArrowRight: () => player.step(1),
    Home: () => player.step(-Infinity),
    End: () => player.step(Infinity),
    v: () => player.layOut(!player.showsBoard),
  };
  document.addEventListener("keydown", (event) => {
    // A list has its own use for keys, and Space presses the button that has the focus.
    const isTaken =
      event.target instanceof HTMLSelectElement || (event.target instanceof HTMLButtonElement && event.key === " ");
    const action = keys[event.key];
    if (action !== undefined && !isTaken && !event.altKey && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      action();
    }
  });
  part("play").addEventListener("click", () => player.toggle());
  part("back").addEventListener("click", () => player.step(-1));
  part("forward").addEventListener("click", () => player.step(1));
  part("show-board").addEventListener("click", () => player.layOut(true));
  part("show-tree").addEventListener("click", () => player.layOut(false));
  slider.addEventListener("input", () => player.step(slider.valueAsNumber - Math.floor(player.position)));
  canvas.addEventListener("pointermove", (event) => player.point([event.offsetX, event.offsetY]));
  canvas.addEventListener("pointerdown", (event) => player.point([event.offsetX, event.offsetY]));
  canvas.addEventListener("pointerleave", () => player.point(null));
  chooser.addEventListener("change", () => {
    player.pause();
    player = new Player(page.searches[chooser.selectedIndex]);
  });
  new ResizeObserver(() => player.layOut(player.showsBoard)).observe(canvas);
}

document.title = page.title;
part("title").textContent = page.title;
chooser.hidden = page.searches.length < 2;
if (page.searches.length > 0) {
  start();
} else {
  document.body.replaceChildren(part("title"), textElement("p", page.note ?? ""));
}
