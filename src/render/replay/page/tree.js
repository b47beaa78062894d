// The search as a tree: each state hangs from the one that it was reached from, a level for each move.

import { colour, disc, grouped, lettering, strokes, visitColour, write } from "./canvas.js";

const AXIS = 56;
const PADDING = 22;
const MOST_RADIUS = 19;
/** How near to a state the pointer must be, if that is beyond its disc. */
const REACH = 12;

/**
 * A place across the page for each node, in leaves: each parent stands over the middle of its children.
 * @param {TreeNode[]} nodes
 */
function spread(nodes) {
  /** @type {number[][]} */
  const children = nodes.map(() => []);
  /** @type {number[]} */
  const roots = [];
  nodes.forEach(({ parent }, node) => {
    (parent === null ? roots : children[parent]).push(node);
  });
  // A depth-first tree is too deep for recursion.
  const [order, waiting] = [/** @type {number[]} */ ([]), roots];
  for (let node = waiting.pop(); node !== undefined; node = waiting.pop()) {
    order.push(node);
    waiting.push(...children[node]);
  }
  const places = nodes.map(() => 0);
  let leaves = 0;
  for (const node of order.reverse()) {
    const below = children[node];
    places[node] = below.length === 0 ? leaves++ : (places[below[0]] + places[below[below.length - 1]]) / 2;
  }
  return { places, leaves };
}

/** @implements {View} */
export class TreeView {
  /**
   * @param {Replay} replay
   * @param {number} width
   * @param {number} height
   */
  constructor(replay, width, height) {
    const { places, leaves } = spread(replay.nodes);
    const across = (width - AXIS - PADDING) / Math.max(leaves, 1);
    this.replay = replay;
    this.width = width;
    this.depth = replay.nodes.reduce((most, node) => Math.max(most, node.depth), 0);
    this.down = Math.min((height - 2 * PADDING) / Math.max(this.depth, 1), 150);
    this.radius = Math.max(Math.min(0.46 * across, 0.4 * this.down, MOST_RADIUS), 2.5);
    /** @type {Point[]} */
    this.points = replay.nodes.map(({ depth }, node) => [
      AXIS + (places[node] + 0.5) * across,
      PADDING + depth * this.down,
    ]);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Moment} moment
   */
  draw(pen, { time, end, node: current, steps }) {
    const { points, radius } = this;
    this.axis(pen);
    const met = [...this.replay.nodes.entries()].filter(([, node]) => node.met <= time);
    const edges = met.flatMap(([index, { parent }]) => (parent === null ? [] : [this.edge(parent, index)]));
    strokes(pen, edges, radius > 6 ? 1.5 : 0.7, `${colour("faint")}88`);
    const path = this.replay.path.slice(0, steps).flatMap(({ node }) => (node === null ? [] : [node]));
    const way = path.slice(1).map((node, before) => this.edge(path[before], node));
    for (const [index, { visited }] of met) {
      const isVisited = visited !== null && visited <= time;
      this.node(pen, index, isVisited ? visitColour(0.2 + (0.8 * visited) / end) : colour("frontier"), radius);
    }
    strokes(pen, way, 3.5, colour("path"));
    for (const index of path) {
      this.node(pen, index, colour("path"), Math.max(radius, Math.min(5, this.down)));
    }
    if (current !== null) {
      pen.beginPath();
      pen.arc(...points[current], radius + 3, 0, 2 * Math.PI);
      pen.lineWidth = 3;
      pen.strokeStyle = colour("ink");
      pen.stroke();
    }
  }

  /**
   * @param {number} from
   * @param {number} to
   * @returns {[Point, Point]}
   */
  edge(from, to) {
    return [this.points[from], this.points[to]];
  }

  /**
   * A state of one short variable has its value written on it.
   * @param {CanvasRenderingContext2D} pen
   * @param {number} index
   * @param {string} fill
   * @param {number} radius
   */
  node(pen, index, fill, radius) {
    const { lines } = this.replay.nodes[index];
    const value = lines.length === 1 ? lines[0].slice(lines[0].indexOf("=") + 2) : "";
    disc(pen, this.points[index], radius, fill);
    if (radius >= 9 && value.length <= 7) {
      write(pen, value, this.points[index], radius * (value.length > 3 ? 0.7 : 0.95), lettering(fill), 1.8 * radius);
    }
  }

  /** @param {CanvasRenderingContext2D} pen */
  axis(pen) {
    const least = 34 / this.down;
    const power = 10 ** Math.max(Math.floor(Math.log10(least)), 0);
    const every = [1, 2, 5].map((lead) => lead * power).find((step) => step >= least) ?? 10 * power;
    for (let depth = 0; depth <= this.depth; depth += every) {
      const y = PADDING + depth * this.down;
      write(pen, depth === 0 ? "moves" : grouped(depth), [AXIS / 2 - 4, y], 13, colour("faint"));
      pen.fillStyle = colour("rule");
      pen.fillRect(AXIS, y, this.width - AXIS, 0.5);
    }
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {Moment} moment
   * @returns {Tip | null}
   */
  point(x, y, { time }) {
    const { nodes } = this.replay;
    let [nearest, least] = [-1, Math.max(this.radius, REACH)];
    this.points.forEach(([ownX, ownY], index) => {
      const gap = Math.hypot(ownX - x, ownY - y);
      if (gap <= least && nodes[index].met <= time) {
        [nearest, least] = [index, gap];
      }
    });
    if (nearest < 0) {
      return null;
    }
    const { depth, label, cost, visited } = nodes[nearest];
    const visit = visited !== null && visited <= time ? `visit ${grouped(visited)}` : "on the frontier";
    return { facts: [depth === 0 ? "a start" : `by ${label}`, `distance ${cost}`, visit], shown: nodes[nearest] };
  }
}
