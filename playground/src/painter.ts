// Strokes on the board, as edits to the text: placing tiles, and moving the start and the goal.

import { isolateHistory, undo } from "@codemirror/commands";
import { Transaction } from "@codemirror/state";
import {
  coordinateEdits,
  type Edit,
  edited,
  locateBoard,
  statementEdits,
  type TilePlace,
  tileEdit,
} from "./board-text";
import type { TextPane } from "./editor";
import type { PaintableBoard, Problem } from "./protocol";

/** The most edits of an input that are tried for one move of a start or a goal. */
const MAX_TRIALS = 12;

export interface PaintClient {
  puzzle: TextPane;
  /** Those whose text is read: the puzzle's and, if it has an `input`, that. */
  panes(): TextPane[];
  problem(): Problem;
  readBoard(problem: Problem): Promise<PaintableBoard | null>;
  /** Is called after each edit. */
  painted(): void;
}

type Trial = [TextPane, Edit[]];

type Marker = "starts" | "goals";

/** What a press has begun. A marker that is a tile covers another as it is dragged, and that one is `beneath`. */
type Stroke = { tile: string } | { marker: Marker; place: number; beneath: string | null };

export class Painter {
  board: PaintableBoard | null = null;
  /** The tile that a stroke places. */
  brush = "";
  private stroke: Stroke | null = null;
  private isNewStroke = false;
  private lastPane: TextPane | null = null;
  /** Each step may ask the engine, and must see the text that the one before has left. */
  private steps: Promise<void> = Promise.resolve();

  constructor(private readonly client: PaintClient) {}

  /** Reads the board from the text as it is now. While that has a mistake, there is none. */
  refresh(): Promise<void> {
    return this.enqueue(async () => {
      this.board = await this.client.readBoard(this.client.problem());
    });
  }

  /** Whether the board is written out in one of the texts, so that its tiles can be changed. */
  get hasTiles(): boolean {
    return this.locate().length > 0;
  }

  get isCarrying(): boolean {
    return this.stroke !== null && "marker" in this.stroke;
  }

  /** The tile that a stroke erases with: the commonest that is no terrain. */
  get floor(): string {
    const { tiles = [], picture } = this.board ?? {};
    const counts = new Map<string, number>();
    for (const tile of tiles.filter((_, place) => picture?.kinds[place] !== "#" && this.markerAt(place) === null)) {
      counts.set(tile, (counts.get(tile) ?? 0) + 1);
    }
    return counts.has(".") && !counts.has(" ") ? "." : ([...counts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? ".");
  }

  markerAt(place: number): Marker | null {
    const { board } = this;
    const isMovable = (marker: Marker): boolean =>
      board?.[marker].includes(place) === true && (board[marker].length === 1 || this.isMarkerTile(marker, place));
    return (["starts", "goals"] as const).find(isMovable) ?? null;
  }

  press(place: number): void {
    this.enqueue(async () => {
      const [marker, tiles = []] = [this.markerAt(place), this.board?.tiles];
      this.isNewStroke = true;
      if (marker === null) {
        this.stroke = { tile: tiles[place] === this.brush ? this.floor : this.brush };
        await this.extend(place);
      } else {
        this.stroke = { marker, place, beneath: new Set(tiles).size === tiles.length ? null : this.floor };
      }
    });
  }

  drag(place: number): void {
    this.enqueue(() => this.extend(place));
  }

  release(): void {
    this.enqueue(async () => {
      this.stroke = null;
    });
  }

  undo(): void {
    if (this.lastPane !== null && undo(this.lastPane.view)) {
      this.client.painted();
    }
  }

  private enqueue(step: () => Promise<void>): Promise<void> {
    this.steps = this.steps.then(step);
    return this.steps;
  }

  private async extend(place: number): Promise<void> {
    const { board, stroke } = this;
    if (board === null || stroke === null || this.markerAt(place) !== null) {
      return;
    }
    if ("tile" in stroke) {
      return board.tiles[place] === stroke.tile ? undefined : this.setTiles([[place, stroke.tile]]);
    }
    if (board.picture.kinds[place] === "#") {
      return;
    }
    if (this.isMarkerTile(stroke.marker, stroke.place)) {
      const covered = board.tiles[place];
      await this.setTiles([
        [stroke.place, stroke.beneath ?? covered],
        [place, board.tiles[stroke.place]],
      ]);
      stroke.beneath &&= covered;
    } else {
      await this.moveCell(stroke.marker, stroke.place, place);
    }
    stroke.place = this.markerAt(place) === stroke.marker ? place : stroke.place;
  }

  /** Whether a start or a goal is one because of its tile, rather than its cell. */
  private isMarkerTile(marker: Marker, place: number): boolean {
    const { tiles, [marker]: places } = this.board as PaintableBoard;
    const marked = new Set(places);
    return tiles.every((tile, other) => tile !== tiles[place] || marked.has(other));
  }

  /** Each text that has the board's tiles in it, and where. */
  private locate(): [TextPane, TilePlace[]][] {
    return this.client.panes().flatMap((pane) => {
      const places = this.board && locateBoard(this.board, pane.text);
      return places === null ? [] : [[pane, places]];
    });
  }

  private setTiles(changes: [place: number, tile: string][]): Promise<void> {
    const edits = (places: TilePlace[]): Edit[] => changes.map(([place, tile]) => tileEdit(places[place], tile));
    return this.applyFirst(
      this.locate().map(([pane, places]) => [pane, edits(places).sort((a, b) => a.from - b.from)]),
      ({ tiles }) => changes.every(([place, tile]) => tiles[place] === tile),
    );
  }

  /** Edits the statement that gives a cell, or the numbers of the input that do. */
  private moveCell(marker: Marker, from: number, to: number): Promise<void> {
    const { picture, tiles } = this.board as PaintableBoard;
    const [, rows, cols] = picture.size;
    const cell = (place: number): number[] =>
      [Math.floor(place / cols / rows), Math.floor(place / cols) % rows, place % cols].slice(-picture.origin.length);
    const trials = this.client.panes().flatMap((pane) => {
      const isPuzzle = pane === this.client.puzzle;
      const ways = isPuzzle
        ? statementEdits(pane.text, marker.slice(0, -1), cell(to))
        : coordinateEdits(pane.text, cell(from), cell(to)).slice(0, MAX_TRIALS);
      return ways.map((edits): Trial => [pane, edits]);
    });
    return this.applyFirst(trials, (board) => board[marker].includes(to) && `${board.tiles}` === `${tiles}`);
  }

  /** Text only looks like a board or a cell, so an edit is made only if reading the board again shows that it works. */
  private async applyFirst(trials: Trial[], works: (board: PaintableBoard) => boolean): Promise<void> {
    const problem = this.client.problem();
    for (const [pane, changes] of trials) {
      const field = pane === this.client.puzzle ? "text" : "input";
      const board = await this.client.readBoard({ ...problem, [field]: edited(problem[field], changes) });
      if (board !== null && works(board) && pane.text === problem[field]) {
        // The history joins the edits of a composition, which makes a stroke one step of it.
        const annotations = this.isNewStroke
          ? isolateHistory.of("before")
          : Transaction.userEvent.of("input.type.compose");
        pane.view.dispatch({ changes, annotations });
        [this.board, this.lastPane, this.isNewStroke] = [board, pane, false];
        this.client.painted();
        return;
      }
    }
  }
}
