// What the Rust modules beside this folder send. A time is a number of visits made. Numbers that may pass 2^53 are strings.

interface Page {
  title: string;
  note: string | null;
  searches: Search[];
}

interface Search {
  caption: string;
  /** The strategy that gave the answer, and all under which the search can be replayed. */
  strategy: string;
  strategies: string[];
  replays: Replay[];
}

interface Replay {
  strategy: string;
  order: string;
  caption: string;
  measure: string | null;
  notes: string[];
  board: BoardData | null;
  nodes: NodeData[];
  visits: VisitData[];
  /** The time up to which every visit, and every node of the frontier, is here. */
  listed: number;
  reasons: [cause: string, line: string][];
  starts: number;
  path: PathStep[];
}

/** Each string of letters has one for each square, but for the dots at its end. */
interface GridData {
  title: string;
  size: [layers: number, rows: number, cols: number];
  origin: number[];
  scale: number;
  /** `#` is terrain, `x` a part of a piece, and `o` a piece that stands alone. */
  kinds: string;
  /** The initial of start, goal, best, walker, here, piece or changed. */
  marks: string;
  /** Digits in base 36. */
  hues: string;
  tiles: string;
}

interface BoardData extends GridData {
  met: number[];
  visited: number[];
  numbers: string[];
  from: number[];
  states: string[];
  counts: number[];
  answer: ([colour: string, number: string] | null)[];
  route: [step: number, square: number, isLeap: boolean][];
}

interface StateData {
  lines: string[];
  grids: GridData[];
  /** Whether the lines are the text of a `draw`, rather than variables. */
  isText?: boolean;
}

interface ShownState extends StateData {
  name: string;
  label: string;
  cost: string;
  square: number | null;
}

interface NodeData extends ShownState {
  parent: number | null;
  depth: number;
  met: number;
  visited: number | null;
  replaced: number | null;
  rank: number;
  estimate?: string;
}

type MoveFate = "added" | "requeued" | "waiting" | "visited" | "refused";

interface VisitData {
  time: number;
  waiting: number;
  node: number;
  /** The index is into `reasons` for a refused move, and otherwise into `nodes`. */
  moves: [label: string, fate: MoveFate, index: number, square: number | null][];
  omitted: number;
  value?: string;
  best?: [value: string, node: number];
}

interface PathStep extends ShownState {
  step: number;
  node: number | null;
}

// What the script's own modules share.

/** One replay at one tick of the clock. */
interface Moment {
  time: number;
  /** The time at which the search ends. */
  end: number;
  /** The latest visit by then. */
  visit: VisitData | null;
  /** Whether the search has ended, and the path or the answer is being shown. */
  isAnswer: boolean;
  /** How many of the path's sampled steps are shown, the start included. */
  steps: number;
  shown: ShownState | null;
  /** Depth first: the nodes from a start to the one being visited, and from one of those to the last dead end. */
  trail: number[];
  abandoned: number[];
}

interface Tip {
  facts: string[];
  state: StateData;
}

interface View {
  /** Those of the grid that it draws, if it draws one. */
  squares: import("./squares.js").Squares | null;
  /** `marked` is the node that the reader points at elsewhere. */
  draw(pen: CanvasRenderingContext2D, moment: Moment, marked: number | null): void;
  point(x: number, y: number, moment: Moment): Tip | null;
}

type Point = [x: number, y: number];
