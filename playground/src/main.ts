// Joins the parts of the playground: an edit or a stroke leads to a run, and a run to a new picture.

import { element } from "../../src/render/replay/page/dom.js";
import { compileEngine, Engine } from "./engine";
import { Game } from "./game";
import { Menu, titleOf } from "./menu";
import { failureElement, part, replaceFile } from "./page";
import { PaintControls } from "./paint-controls";
import { Painter } from "./painter";
import type { Ending, LibraryPuzzle } from "./protocol";
import { Runner } from "./runner";
import { pack, recall, remember, unpack } from "./storage";
import { Viewer } from "./viewer";
import { Workspace } from "./workspace";

/** In milliseconds: how long typing must pause before the puzzle is run, and how long a notice stays. */
const RUN_DELAY = 600;
const NOTICE_TIME = 5000;

class Playground {
  private readonly workspace: Workspace;
  private readonly runner: Runner;
  private readonly viewer: Viewer;
  private readonly painter: Painter;
  private readonly paintControls: PaintControls;
  private readonly game: Game;
  private runTimer = 0;
  private noticeTimer = 0;
  private latest: Ending | null = null;

  /** Editing, searching and playing have a worker each, so that none waits for another. */
  constructor([services, searches, games]: Engine[], library: LibraryPuzzle[]) {
    const workspace = new Workspace(services, new Menu(part("library"), library), {
      opened: () => {
        this.viewer.reset();
        this.painter.brush = "";
        this.run();
      },
      edited: () => {
        clearTimeout(this.runTimer);
        this.runTimer = window.setTimeout(() => this.runner.isHeld || this.run(), RUN_DELAY);
      },
      notify: (message) => this.notify(message),
    });
    this.workspace = workspace;
    this.viewer = new Viewer(
      () => this.run(),
      () => this.showTools(),
    );
    this.runner = new Runner(searches, {
      request: () => ({ problem: workspace.problem, strategies: this.viewer.player.strategies }),
      show: (ending) => this.show(ending),
    });
    this.painter = new Painter({
      puzzle: workspace.puzzle,
      panes: () => (part("input").hidden ? [workspace.puzzle] : [workspace.input, workspace.puzzle]),
      problem: () => workspace.problem,
      readBoard: (problem) => services.ask("board", { problem, case: this.viewer.case }).catch(() => null),
      painted: () => this.run(),
    });
    this.paintControls = new PaintControls(this.painter, this.viewer.player.panes);
    this.game = new Game(games);
    this.listen();
  }

  /** Opens what the address carries, or else what was open last time. */
  async open(): Promise<void> {
    const packed = location.hash.slice(1);
    const linked = packed === "" ? null : await unpack(packed);
    // From here on the work is kept by the browser, and a reload must not bring the link's version back.
    history.replaceState(null, "", location.pathname + location.search);
    if (packed !== "" && linked === null) {
      this.notify("This link is damaged. Perhaps only a part of it was copied.");
    }
    return linked === null ? this.workspace.resume() : this.workspace.adopt(linked);
  }

  private listen(): void {
    part("run").onclick = () => (part("result").dataset.phase === "running" ? this.runner.stop() : this.run());
    part("share").onclick = () => this.share();
    part("save").onclick = () => this.save();
    part("theme").onclick = () => {
      const isDark = (document.documentElement.style.colorScheme || (darkness.matches ? "dark" : "")) === "dark";
      remember("theme", isDark === darkness.matches ? (isDark ? "light" : "dark") : null);
      document.documentElement.style.colorScheme = isDark ? "light" : "dark";
      this.recolour();
    };
    darkness.addEventListener("change", () => this.recolour());
    addEventListener("hashchange", () => this.open());
    addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
        event.preventDefault();
        this.run();
      }
    });
  }

  private run(): void {
    clearTimeout(this.runTimer);
    this.runner.run();
  }

  private show(ending: Ending | null): void {
    this.latest = ending;
    if (ending?.page) {
      this.viewer.showRun({ ...ending, page: ending.page });
    }
    this.showTools();
  }

  /** Brings the palette and the game up to date with the text, and with the search that is shown. */
  private async showTools(): Promise<void> {
    if (this.viewer.tab === "game") {
      this.game.open(this.workspace.problem, this.viewer.case);
    }
    await this.painter.refresh();
    if (!this.latest?.page) {
      this.viewer.showBoard(this.painter.board?.picture, part("result").dataset.phase === "failed");
    }
    this.paintControls.show(this.workspace.puzzle.text);
  }

  private recolour(): void {
    this.viewer.player.recolour();
    this.game.recolour();
  }

  private async share(): Promise<void> {
    const link = `${location.href.split("#")[0]}#${await pack(this.workspace.problem)}`;
    try {
      await navigator.clipboard.writeText(link);
      this.notify("A link to this puzzle and its input has been copied.");
    } catch {
      // A page that is not served over HTTPS has no clipboard.
      prompt("Copy this link to the puzzle and its input:", link);
    }
  }

  private save(): void {
    const { text } = this.workspace.problem;
    const name =
      titleOf(text)
        .toLowerCase()
        .match(/[\p{L}\p{N}]+/gu)
        ?.join("-") ?? "untitled";
    element("a", { href: replaceFile("", text, "application/octet-stream"), download: `${name}.puzzle` }).click();
  }

  private notify(message: string): void {
    part("notice").textContent = message;
    clearTimeout(this.noticeTimer);
    this.noticeTimer = window.setTimeout(() => part("notice").replaceChildren(), NOTICE_TIME);
  }
}

const darkness = matchMedia("(prefers-color-scheme: dark)");
document.documentElement.style.colorScheme = recall("theme").get("") ?? "";

try {
  const compiled = compileEngine();
  const engines = [0, 1, 2].map(() => new Engine(compiled));
  const library = engines[0].ask("library", {});
  engines[1].start();
  await new Playground(engines, await library).open();
} catch (error) {
  part("status").textContent = "";
  part("remarks").replaceChildren(failureElement(error));
}
