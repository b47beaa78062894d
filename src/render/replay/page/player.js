// The replay as a whole: one or two panes on one clock, and the buttons, slider and keys that move it.

import { forgetColours } from "./canvas.js";
import { button, element, withCode } from "./dom.js";
import { firstDrawn, Pane } from "./pane.js";
import { ticksOf } from "./timeline.js";

/** At normal speed, a search takes at most this many seconds and its path this many, at no slower a rate than this. */
const SEARCH_SECONDS = 12;
const PATH_SECONDS = 4;
const MIN_RATE = 4;

/**
 * The two strategies that make the best contrast.
 * @param {string} own That which gave the answer.
 * @param {string[]} strategies
 */
function contrast(own, strategies) {
  const other = [...(own === "astar" ? ["dijkstra"] : []), "dfs", ...strategies].find(
    (word) => word !== own && strategies.includes(word),
  );
  return other === undefined ? [own] : own === "dfs" ? [other, own] : [own, other];
}

export class Player {
  /**
   * @param {HTMLElement} root
   * @param {(() => void) | null} rerun Asks for a page that has the replays of `strategies`. Without it, the reader
   *   can pick only those that the page has.
   */
  constructor(root, rerun) {
    this.rerun = rerun;
    /** @type {Search[]} */
    this.searches = [];
    /** What the reader has picked for each pane. @type {string[]} */
    this.strategies = [];
    this.isComparing = false;
    this.showsTree = false;
    this.ticks = [0];
    /** An index into `ticks`. It has a fraction while the replay runs. */
    this.position = 0;
    /** @type {number | null} */
    this.animation = null;

    this.panes = [0, 1].map((index) => new Pane((strategy) => this.choose(index, strategy)));
    this.chooser = element("select", { className: "search", ariaLabel: "Search", onchange: () => this.arrange(0) });
    this.compare = button("Side by side", { className: "compare", onclick: () => this.toggleComparing() });
    this.viewButtons = [false, true].map((isTree) =>
      button(isTree ? "Tree" : "Board", { title: "V changes the view", onclick: () => this.showTree(isTree) }),
    );
    this.views = element("span", { className: "segmented" }, ...this.viewButtons);
    this.play = button("Play", { className: "play primary", title: "Space", onclick: () => this.toggle() });
    this.slider = element("input", { type: "range", min: "0", ariaLabel: "Time", className: "slider" });
    this.slider.addEventListener("input", () => this.step(this.slider.valueAsNumber - Math.floor(this.position)));
    const speeds = { "¼×": 0.25, "1×": 1, "4×": 4 };
    const options = Object.entries(speeds).map(([text, rate]) => new Option(text, `${rate}`, rate === 1, rate === 1));
    this.speed = element("select", { className: "speed", ariaLabel: "Speed" }, ...options);

    const back = button("‹", { title: "Left arrow", ariaLabel: "Step back", onclick: () => this.step(-1) });
    const forward = button("›", { title: "Right arrow", ariaLabel: "Step forward", onclick: () => this.step(1) });
    const legend = ["visited", "frontier", "path"].map((name) => element("li", { className: `key-${name}` }, name));
    this.options = element("div", { className: "options" }, this.compare, this.views, this.chooser);
    this.options.append(element("ul", {}, ...legend));
    this.notes = element("p", { className: "notes" });
    this.root = root;
    root.classList.add("player");
    root.append(
      element("div", { className: "panes" }, ...this.panes.map((pane) => pane.root)),
      element("div", { className: "controls" }, this.play, back, forward, this.slider, this.speed),
      this.options,
      this.notes,
    );
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.recolour());
  }

  /** @returns {Search | undefined} */
  get search() {
    return this.searches[this.chooser.selectedIndex];
  }

  get isAtEnd() {
    return this.position >= this.ticks.length - 1;
  }

  /**
   * @param {Search[]} searches
   * @param {number} position `Infinity` for the end.
   */
  load(searches, position) {
    const chosen = this.chooser.selectedIndex;
    this.searches = searches;
    this.chooser.replaceChildren(...searches.map(({ caption }) => new Option(caption)));
    this.chooser.selectedIndex = chosen >= 0 && chosen < searches.length ? chosen : 0;
    this.chooser.hidden = searches.length < 2;
    this.arrange(position);
  }

  /**
   * Gives each pane its replay, or asks for those that are missing.
   * @param {number} position
   */
  arrange(position) {
    const { search } = this;
    if (search === undefined) {
      return;
    }
    const present = search.replays.map(({ strategy }) => strategy);
    const offered = this.rerun === null ? present : [...new Set([...search.strategies, ...present])];
    const count = this.isComparing && offered.length > 1 ? 2 : 1;
    let wanted = this.strategies.filter((word) => offered.includes(word)).slice(0, count);
    if (wanted.length < count) {
      const own = offered.includes(search.strategy) ? search.strategy : present[0];
      wanted = count === 1 ? [own] : contrast(wanted[0] ?? own, offered);
    }
    const replays = wanted.flatMap((word) => search.replays.find(({ strategy }) => strategy === word) ?? []);
    if (replays.length < wanted.length) {
      this.strategies = wanted;
      this.rerun?.();
      return;
    }
    this.pause();
    this.root.classList.remove("still");
    this.panes[1].root.hidden = count === 1;
    const hasPicture = replays[0].board !== null || firstDrawn(replays[0]) !== null;
    this.compare.hidden = offered.length < 2;
    this.compare.ariaPressed = String(count === 2);
    this.views.hidden = !hasPicture;
    this.viewButtons.forEach((view, index) => {
      view.ariaPressed = String(index === Number(this.showsTree));
    });
    replays.forEach((replay, index) => {
      this.panes[index].load(replay, offered, this.showsTree);
    });
    this.notes.replaceChildren(...withCode([...new Set(replays.flatMap(({ notes }) => notes))].join(" ")));
    this.ticks = ticksOf(replays);
    this.slider.max = String(this.ticks.length - 1);
    this.position = -1;
    this.seek(position);
  }

  /**
   * Shows one state in place of any search.
   * @param {StateData} state
   */
  showStill(state) {
    const step = { ...state, step: 0, node: null, name: "", label: "", cost: "0", square: null };
    const words = { strategy: "", order: "", caption: "", measure: null, notes: [], reasons: [] };
    this.searches = [];
    this.root.classList.add("still");
    this.panes[1].root.hidden = true;
    this.panes[0].load({ ...words, board: null, nodes: [], visits: [], listed: 0, starts: 0, path: [step] }, [], false);
    this.panes[0].seek(0);
  }

  get openPanes() {
    return this.panes.filter((pane) => !pane.root.hidden);
  }

  /**
   * @param {number} index That of the pane.
   * @param {string} strategy
   */
  choose(index, strategy) {
    this.strategies = this.openPanes.map((pane, at) => (at === index ? strategy : pane.strategy.value));
    this.arrange(this.isAtEnd ? Infinity : 0);
  }

  toggleComparing() {
    this.isComparing = !this.isComparing;
    this.strategies = [this.panes[0].strategy.value];
    this.arrange(this.isAtEnd ? Infinity : 0);
  }

  /** @param {boolean} showsTree */
  showTree(showsTree) {
    this.showsTree = showsTree;
    this.arrange(this.position);
  }

  recolour() {
    forgetColours();
    for (const pane of this.openPanes) {
      pane.seek(this.ticks[Math.floor(this.position)]);
    }
  }

  /** @param {number} position */
  seek(position) {
    const before = Math.floor(this.position);
    this.position = Math.max(0, Math.min(position, this.ticks.length - 1));
    const index = Math.floor(this.position);
    this.slider.value = String(index);
    for (const pane of index === before ? [] : this.openPanes) {
      pane.seek(this.ticks[index]);
    }
  }

  /** @param {number} steps */
  step(steps) {
    this.pause();
    this.seek(Math.floor(this.position) + steps);
  }

  pause() {
    cancelAnimationFrame(this.animation ?? 0);
    this.animation = null;
    this.play.textContent = "Play";
  }

  /** Ticks a second, at normal speed. */
  rate() {
    const shown = this.openPanes.flatMap((pane) => pane.shown ?? []);
    const steps = Math.max(...shown.map(({ replay }) => replay.path.length));
    const hasEnded = shown.every(({ moment }) => moment.isAnswer);
    return Math.max(hasEnded ? steps / PATH_SECONDS : this.ticks.length / SEARCH_SECONDS, MIN_RATE);
  }

  toggle() {
    if (this.animation !== null) {
      this.pause();
      return;
    }
    this.seek(this.isAtEnd ? 0 : this.position);
    this.play.textContent = "Pause";
    let before = performance.now();
    const advance = () => {
      const seconds = Math.min((performance.now() - before) / 1000, 0.5);
      before = performance.now();
      this.seek(this.position + seconds * this.rate() * Number(this.speed.value));
      this.animation = requestAnimationFrame(advance);
      if (this.isAtEnd) {
        this.pause();
      }
    };
    advance();
  }

  /** @param {KeyboardEvent} event */
  pressKey(event) {
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      " ": () => this.toggle(),
      ArrowLeft: () => this.step(-1),
      ArrowRight: () => this.step(1),
      Home: () => this.step(-Infinity),
      End: () => this.step(Infinity),
      v: () => this.showTree(!this.showsTree),
    };
    // A list has its own use for keys, and Space presses the button that has the focus.
    const { target, key } = event;
    const isTaken = target instanceof HTMLSelectElement || (target instanceof HTMLButtonElement && key === " ");
    if (actions[key] && !isTaken && !event.defaultPrevented && !event.altKey && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      actions[key]();
    }
  }
}
