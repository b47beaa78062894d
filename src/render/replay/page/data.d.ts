// What the Rust modules beside this folder write into the page. A time is a number of visits made.

interface Page {
  title: string;
  note: string | null;
  searches: Replay[];
}

interface Replay {
  caption: string;
  strategy: string;
  notes: string[];
  board: Ground | null;
  nodes: TreeNode[];
  frames: [time: number, node: number, waiting: number][];
  starts: number;
  path: PathStep[];
}

interface Tiles {
  title: string;
  size: [layers: number, rows: number, cols: number];
  /** A letter for each square: start, goal, best, here, piece or changed, `#` for terrain, or else `.`. */
  kinds: string;
  tiles: string;
}

interface Ground extends Tiles {
  origin: number[];
  scale: number;
  met: number[];
  visited: number[];
  cost: number[];
  from: number[];
  states: string[];
  counts: number[];
  answer: ([colour: string, number: number] | null)[];
  route: [step: number, square: number, isLeap: boolean][];
}

interface Shown {
  label: string;
  cost: number;
  square: number | null;
  lines: string[];
  grids: Tiles[];
}

interface TreeNode extends Shown {
  parent: number | null;
  depth: number;
  met: number;
  visited: number | null;
}

interface PathStep extends Shown {
  step: number;
  node: number | null;
}

// What the script's own modules share.

/** One position of the slider. */
interface Moment {
  time: number;
  /** The time at which the search ends. */
  end: number;
  waiting: number;
  /** The node that is being visited. */
  node: number | null;
  /** How many of the path's sampled steps are shown, the start included. */
  steps: number;
  isAnswer: boolean;
  shown: Shown | null;
}

interface Tip {
  facts: string[];
  shown: Pick<Shown, "lines" | "grids">;
}

interface View {
  draw(pen: CanvasRenderingContext2D, moment: Moment): void;
  point(x: number, y: number, moment: Moment): Tip | null;
}

type Point = [x: number, y: number];
