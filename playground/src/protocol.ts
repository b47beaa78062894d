// What the page and the engine say to each other. `src/playground/` of the crate is the other side.

/** From and to, in UTF-16 code units. */
export type Range = [number, number];

export interface Problem {
  text: string;
  input: string;
  /** The index of the example whose `with` applies. */
  example: number | null;
}

export interface LibraryPuzzle {
  folder: string;
  name: string;
  text: string;
}

export interface Outline {
  readsInput: boolean;
  examples: { input: string | null; hasParams: boolean }[];
}

export interface Analysis {
  problems: {
    code: string;
    isWarning: boolean;
    range: Range;
    message: string;
    fix: { title: string; range: Range; text: string } | null;
  }[];
  highlights: [Range, string][];
  /** Missing while the puzzle has an error. */
  outline: Outline | null;
}

export interface Word {
  name: string;
  kind: string;
  signature: string;
  doc: string;
}

/** A diagnostic as the command prints it. */
export interface Report {
  severity: "error" | "warning";
  text: string;
}

export type RunEvent = { output: string } | { states: number };

export interface Ending {
  reports: Report[];
  notes: string[];
  page: Page | null;
  svg: string | null;
  /** The case of each search of the page. */
  cases: number[];
}

export interface PaintableBoard {
  picture: GridData;
  tiles: string[];
  numeric: boolean;
  starts: number[];
  goals: number[];
}

export interface Choice {
  label: string;
  direction: string | null;
  state: string;
  /** The squares of the first grid that stand for it, and those that it changes. */
  squares: number[];
  changes: number[];
}

export interface Position {
  picture: StateData;
  progress: string;
  solved: boolean;
  choices: Choice[];
  omitted: number;
  arrows: [direction: string, choice: number | null, whyNot: string][];
  hint: [text: string, choice: number | null] | null;
}

/** For each kind of request, its fields and its reply. */
export interface Exchanges {
  library: [object, LibraryPuzzle[]];
  analyse: [{ text: string }, Analysis];
  hover: [{ text: string; offset: number }, { range: Range; symbol: Word } | null];
  complete: [{ text: string; offset: number }, Word[]];
  run: [{ problem: Problem; strategies: string[] }, Ending];
  board: [{ problem: Problem; case: number }, PaintableBoard | null];
  play: [{ problem: Problem; case: number; moves: number[]; hint: boolean }, Position | { reports: Report[] }];
}

/** A request gets any number of events, and then one reply or one failure. */
export type Message = ["event", RunEvent] | ["reply", unknown] | ["failure", string];
