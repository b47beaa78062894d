// Lets the reader make the moves. The game is a list of choices, which the engine plays from the start each time.

import { colour, disc, penOf } from "../../src/render/replay/page/canvas.js";
import { button, element, withCode } from "../../src/render/replay/page/dom.js";
import { drawGrids } from "../../src/render/replay/page/state.js";
import { type Engine, Stopped } from "./engine";
import { failureElement, part, reportElement } from "./page";
import type { Choice, Position, Problem } from "./protocol";

const DIRECTIONS: Record<string, string | undefined> = {
  ArrowUp: "up",
  ArrowRight: "right",
  ArrowDown: "down",
  ArrowLeft: "left",
};

export class Game {
  private subject: { problem: Problem; case: number } | null = null;
  private moves: number[] = [];
  private position: Position | null = null;
  /** The square that has been clicked, where it fits several moves. */
  private selected: number | null = null;
  /** The choice whose button is pointed at. */
  private pointed: number | null = null;
  private squares: View["squares"] = null;
  /** Keys may come faster than positions, and each must act on the position that the last one led to. */
  private steps: Promise<void> = Promise.resolve();
  private readonly canvas = part<HTMLCanvasElement>("game-canvas");

  constructor(private readonly engine: Engine) {
    const commands: Record<string, (() => void) | undefined> = {
      u: () => this.act(() => this.go(this.moves.slice(0, -1))),
      r: () => this.act(() => this.go([])),
      h: () => this.act(() => this.go(this.moves, true)),
    };
    commands.z = commands.u;
    for (const [id, key] of Object.entries({ undo: "u", restart: "r", hint: "h" })) {
      part(id).onclick = () => commands[key]?.();
    }
    part("game").onkeydown = (event) => {
      const direction = DIRECTIONS[event.key];
      const command = direction === undefined ? commands[event.key] : () => this.act(() => this.head(direction));
      if (command !== undefined && !event.altKey && !event.ctrlKey && !event.metaKey) {
        event.preventDefault();
        command();
      }
    };
    this.canvas.onclick = ({ offsetX, offsetY }) =>
      this.act(() => this.click(this.squares?.at(offsetX, offsetY) ?? -1));
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  /** Starts a game, unless this one is under way. */
  open(problem: Problem, number: number): void {
    const subject = { problem, case: number };
    if (JSON.stringify(subject) !== JSON.stringify(this.subject)) {
      this.subject = subject;
      this.act(() => this.go([]));
    }
  }

  private act(step: () => Promise<void> | void): void {
    this.steps = this.steps.then(step);
  }

  private async go(moves: number[], hint = false): Promise<void> {
    if (this.subject === null) {
      return;
    }
    part("game").ariaBusy = "true";
    try {
      const reply = await this.engine.ask("play", { ...this.subject, moves, hint });
      if ("reports" in reply) {
        return this.fail(reply.reports.map(reportElement), moves);
      }
      [this.moves, this.position, this.selected, this.pointed] = [moves, reply, null, null];
      this.show(reply.hint?.[0] ?? "");
    } catch (error) {
      this.fail(error instanceof Stopped ? [] : [failureElement(error)], moves);
    } finally {
      part("game").ariaBusy = "false";
    }
  }

  /** A mistake in a move leaves the position as it was. */
  private fail(reports: HTMLElement[], moves: number[]): void {
    if (moves.length === 0) {
      [this.moves, this.position] = [[], null];
    }
    this.show("");
    part("game-message").replaceChildren(...reports);
  }

  /** The indexes of the choices that pass a test and that change the selected square, if there is one. */
  private fitting(test: (choice: Choice) => boolean): number[] {
    const [{ selected }, choices = []] = [this, this.position?.choices];
    const isSelected = ({ squares, changes }: Choice): boolean =>
      selected === null || squares.includes(selected) || changes.includes(selected);
    return [...choices.keys()].filter((index) => test(choices[index]) && isSelected(choices[index]));
  }

  private async head(direction: string): Promise<void> {
    const [, nearest = null, whyNot = ""] = this.position?.arrows.find(([own]) => own === direction) ?? [];
    const fitting = this.fitting((choice) => choice.direction === direction);
    const isDecided = fitting.length === 1 || (fitting.length > 1 && this.selected !== null);
    const choice = nearest ?? (isDecided ? fitting[0] : null);
    if (choice !== null) {
      return this.go([...this.moves, choice]);
    }
    if (this.position?.solved === false) {
      const advice = fitting.length > 1 ? "Several moves go that way: click a piece first." : "No move goes that way.";
      this.show(whyNot || advice);
    }
  }

  /** A move is picked by a square that stands for it, or else by one or two that it changes. */
  private async click(square: number): Promise<void> {
    const matches = (): number[] => {
      const aimed = this.fitting(({ squares }) => squares.includes(square));
      return aimed.length > 0 ? aimed : this.fitting(({ changes }) => changes.includes(square));
    };
    let fitting = square === this.selected ? [] : matches();
    if (fitting.length === 0 && square !== this.selected) {
      this.selected = null;
      fitting = matches();
    }
    // Of the moves between two squares, the one that is meant changes the fewest others.
    const size = (index: number): number => this.position?.choices[index].changes.length ?? 0;
    const [least, next] = fitting.toSorted((a, b) => size(a) - size(b));
    if (fitting.length === 1 || (this.selected !== null && fitting.length > 1 && size(least) < size(next))) {
      return this.go([...this.moves, least]);
    }
    this.selected = fitting.length === 0 ? null : square;
    this.show(fitting.length === 0 ? "" : "Now click where it goes, press an arrow, or choose a move.");
  }

  private show(message: string): void {
    const { position } = this;
    const stuck = position?.choices.length === 0 ? ". No move is legal." : "";
    const progress = position?.progress ? `After ${position.progress}${stuck}` : "Choose a start";
    part("game-status").textContent = position?.solved ? `Solved in ${position.progress}!` : position ? progress : "";
    part("game-status").classList.toggle("solved", position?.solved === true);
    part("game-message").replaceChildren(...withCode(message));
    part("game-lines").textContent = position?.picture.lines.join("\n") ?? "";
    part("game").classList.toggle("wordy", !position?.picture.grids.length);
    // The buttons are replaced, and the keys must go on working.
    if (part("choices").contains(document.activeElement)) {
      part("game").focus();
    }
    const more = position?.omitted ? [element("span", { className: "gap" }, `and ${position.omitted} more`)] : [];
    part("choices").replaceChildren(...this.fitting(() => true).map((index) => this.choiceButton(index)), ...more);
    this.draw();
  }

  private choiceButton(index: number): HTMLElement {
    const { choices, hint, picture } = this.position as Position;
    const { label, state } = choices[index];
    const point = (pointed: number | null) => (): void => {
      this.pointed = pointed;
      this.draw();
    };
    const made = button(label, {
      className: hint?.[1] === index ? "choice hinted" : "choice",
      title: state,
      onclick: () => this.act(() => this.go([...this.moves, index])),
      onpointerenter: point(index),
      onfocus: point(index),
      onpointerleave: point(null),
    });
    const isShared = choices.some((other, at) => at !== index && other.label === label);
    made.append(picture.grids.length === 0 || isShared ? element("small", {}, state) : "");
    return made;
  }

  private draw(): void {
    const { canvas, position } = this;
    const [width, height] = [canvas.clientWidth, canvas.clientHeight];
    const pen = penOf(canvas, width, height);
    const squares = position && width > 0 ? drawGrids(pen, position.picture.grids, width, height) : null;
    this.squares = squares;
    if (position === null || squares === null) {
      return;
    }
    for (const square of this.fitting(() => true).flatMap((index) => position.choices[index].squares)) {
      const [x, y] = squares.centre(square);
      const aside = squares.tiles[square] === "" ? 0 : 0.3 * squares.side;
      disc(pen, [x + aside, y + aside], Math.max(0.1 * squares.side, 2), colour("start"));
    }
    const shown: Choice | undefined = position.choices[this.pointed ?? position.hint?.[1] ?? -1];
    const ringed = shown?.squares.length ? shown.squares : (shown?.changes ?? []);
    for (const square of this.selected === null ? ringed : [...ringed, this.selected]) {
      squares.ring(pen, square, colour("accent"));
    }
  }

  recolour(): void {
    this.draw();
  }
}
