// Runs the puzzle, and shows its output, its progress and its mistakes.

import { element, grouped, withCode } from "../../src/render/replay/page/dom.js";
import { type Engine, Stopped } from "./engine";
import { failureElement, part, reportElement } from "./page";
import type { Ending, Exchanges, RunEvent } from "./protocol";

/** In milliseconds. A run shorter than the first is awaited rather than stopped, and shows no progress. */
const QUICK = 250;
const SLOW = 2500;
const SLOW_NOTE =
  "This is slow here, since a browser runs the rules without the compiler. " +
  "Save the puzzle and give it to the command, which compiles them: `puzzle run FILE INPUT`.";

export interface RunClient {
  request(): Exchanges["run"][0];
  /** With `null` when a run is taking a while, or has been stopped. */
  show(ending: Ending | null): void;
}

export class Runner {
  /** Whether the reader has pressed Stop, after which edits start no run until Run is pressed. */
  isHeld = false;
  private started: number | null = null;
  private isOutdated = false;

  constructor(
    private readonly engine: Engine,
    private readonly client: RunClient,
  ) {}

  /** Runs the puzzle as it is now, in place of any run that is under way. */
  async run(): Promise<void> {
    this.isHeld = false;
    this.isOutdated = true;
    if (this.started !== null) {
      if (performance.now() - this.started > QUICK) {
        this.engine.stop();
      }
      return;
    }
    while (this.isOutdated) {
      this.isOutdated = false;
      await this.runOnce();
    }
  }

  stop(): void {
    this.isHeld = true;
    this.isOutdated = false;
    this.engine.stop();
  }

  private async runOnce(): Promise<void> {
    const started = performance.now();
    let [output, states, isLong] = ["", 0, false];
    const figures = (): string => {
      const time = performance.now() - started;
      const spent = time < 1000 ? `${Math.ceil(time)} ms` : `${(time / 1000).toFixed(1)} s`;
      return states > 0 && this.started !== null ? `${grouped(states)} states, ${spent}` : spent;
    };
    const slowNotes = (): HTMLElement[] => (performance.now() - started > SLOW ? [noteElement(SLOW_NOTE)] : []);
    const progress = (): void => {
      if (this.isOutdated) {
        this.engine.stop();
        return;
      }
      if (!isLong) {
        isLong = true;
        this.client.show(null);
      }
      this.showResult("running", `Searching: ${figures()}`, output, slowNotes());
    };
    const hear = (event: RunEvent): void => {
      output += "output" in event ? event.output : "";
      states = "states" in event ? event.states : states;
    };

    this.started = started;
    part("result").ariaBusy = "true";
    const timer = setInterval(progress, QUICK);
    try {
      const ending = await this.engine.ask("run", this.client.request(), hear);
      this.started = null;
      const hasFailed = ending.reports.some(({ severity }) => severity === "error");
      const remarks = [...ending.reports.map(reportElement), ...ending.notes.map(noteElement), ...slowNotes()];
      this.showResult(hasFailed ? "failed" : "done", hasFailed ? "" : figures(), output, remarks);
      this.client.show(ending);
    } catch (error) {
      if (!(error instanceof Stopped)) {
        this.showResult("failed", "", output, [failureElement(error)]);
        this.client.show(null);
      } else if (!this.isOutdated) {
        this.showResult("stopped", `Stopped after ${figures()}`, output, slowNotes());
      }
    } finally {
      clearInterval(timer);
      this.started = null;
      part("result").ariaBusy = String(this.isOutdated);
    }
  }

  private showResult(phase: string, status: string, output: string, remarks: HTMLElement[]): void {
    part("result").dataset.phase = phase;
    part("status").textContent = status;
    if (part("output").textContent !== output) {
      part("output").textContent = output;
    }
    part("remarks").replaceChildren(...remarks);
    part("run").textContent = phase === "running" ? "Stop" : "Run";
  }
}

export function noteElement(text: string): HTMLElement {
  return element("p", { className: "note" }, ...withCode(text));
}
