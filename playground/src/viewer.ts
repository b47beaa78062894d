// The three tabs that show a run: its replay, its picture, and the game.

import { firstDrawn } from "../../src/render/replay/page/pane.js";
import { Player } from "../../src/render/replay/page/player.js";
import { part, replaceFile } from "./page";
import type { Ending } from "./protocol";

const TABS = ["search", "picture", "game"] as const;

export class Viewer {
  readonly player: Player;
  tab: (typeof TABS)[number] = "search";
  private cases: number[] = [];
  /** Whether the player shows something of the open puzzle, though perhaps from before an edit. */
  private isOfThisPuzzle = false;

  /** `changed` is called when another tab, search or view is shown. */
  constructor(
    rerun: () => void,
    private readonly changed: () => void,
  ) {
    this.player = new Player(part("player"), rerun);
    part("search").onkeydown = (event) => this.player.pressKey(event);
    for (const kind of ["change", "click", "keyup"]) {
      this.player.options.addEventListener(kind, changed);
    }
    TABS.forEach((tab, index) => {
      part(`${tab}-tab`).onclick = () => {
        this.select(tab);
        part(tab).focus({ preventScroll: true });
      };
      part(`${tab}-tab`).onkeydown = ({ key }) => {
        const next = TABS[index + Number(key === "ArrowRight") - Number(key === "ArrowLeft")] ?? tab;
        if (next !== tab) {
          this.select(next);
          part(`${next}-tab`).focus();
        }
      };
    });
  }

  /** The case of the search that is shown. */
  get case(): number {
    return this.cases[this.player.chooser.selectedIndex] ?? 1;
  }

  /** Goes back to each search's own strategy and to the first search, for another puzzle. */
  reset(): void {
    this.isOfThisPuzzle = false;
    this.player.strategies = [];
    this.player.chooser.selectedIndex = 0;
  }

  /** Shows the whole search and its path at once, or the first step of the path where its states are worth watching. */
  showRun({ page, svg, cases }: Ending & { page: Page }): void {
    this.cases = cases;
    this.showParts(true, true);
    this.player.load(page.searches, Infinity);
    const replay = this.player.panes[0].shown?.replay;
    if (replay && firstDrawn(replay) !== null && this.player.openPanes.length === 1) {
      this.player.step(1 - Math.max(replay.path.length, 1));
    }
    const [image, link] = [part<HTMLImageElement>("svg"), part<HTMLAnchorElement>("save-svg")];
    image.src = link.href = replaceFile(image.src, svg ?? "", "image/svg+xml");
    image.alt = page.searches.map(({ caption }) => caption).join("; ");
  }

  /**
   * For a run that has no search to show. The bare board, if there is one, can still be painted. Otherwise a mistake
   * leaves the last replay there, dimmed, so that it does not come and go during typing.
   */
  showBoard(picture: GridData | undefined, hasMistake: boolean): void {
    const isStale = picture === undefined && hasMistake && this.isOfThisPuzzle;
    this.showParts(picture !== undefined || isStale, false);
    part("player").classList.toggle("stale", isStale);
    if (picture !== undefined) {
      this.player.showStill({ lines: [], grids: [picture] });
    }
  }

  private showParts(hasPlayer: boolean, hasSearch: boolean): void {
    this.player.pause();
    this.isOfThisPuzzle = hasPlayer;
    part("player").classList.remove("stale");
    part("player").hidden = !hasPlayer;
    part("no-search").hidden = hasPlayer;
    part("drawing").hidden = !hasSearch;
    part("no-picture").hidden = hasSearch;
  }

  private select(chosen: (typeof TABS)[number]): void {
    this.tab = chosen;
    this.player.pause();
    for (const tab of TABS) {
      part(tab).hidden = tab !== chosen;
      part(`${tab}-tab`).ariaSelected = String(tab === chosen);
      part(`${tab}-tab`).tabIndex = tab === chosen ? 0 : -1;
    }
    this.changed();
  }
}
