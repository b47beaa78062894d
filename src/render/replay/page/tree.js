// The search as a tree: each state hangs from the one that it was reached from, a level for each move.

import { colour, disc, lettering, mixed, strokes, through, write } from "./canvas.js";
import { grouped } from "./dom.js";
import { isWaiting } from "./timeline.js";

const AXIS = 56;
const PADDING = 22;
const MAX_RADIUS = 19;
/** How near to a state the pointer must be, if that is beyond its disc. */
const REACH = 12;

/**
 * A place across the page for each node, in leaves: each parent stands over the middle of its children.
 * @param {NodeData[]} nodes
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

/**
 * @param {NodeData} node
 * @param {number} time
 */
function isInTree({ met, replaced }, time) {
  return met <= time && time < (replaced ?? Infinity);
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
    /** @type {View["squares"]} */
    this.squares = null;
    this.replay = replay;
    this.width = width;
    this.depth = replay.nodes.reduce((most, node) => Math.max(most, node.depth), 0);
    this.down = Math.min((height - 2 * PADDING) / Math.max(this.depth, 1), 150);
    this.radius = Math.max(Math.min(0.46 * across, 0.45 * this.down, MAX_RADIUS), 2.5);
    /** @type {Point[]} */
    this.points = replay.nodes.map(({ depth }, node) => [
      AXIS + (places[node] + 0.5) * across,
      PADDING + depth * this.down,
    ]);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Moment} moment
   * @param {number | null} marked
   */
  draw(pen, { time, end, visit, steps, isAnswer, trail, abandoned }, marked) {
    const { points, radius } = this;
    /** @param {number[]} nodes */
    const line = (nodes) => through(nodes.map((node) => points[node]));
    this.axis(pen);
    const met = [...this.replay.nodes.entries()].filter(([, node]) => isInTree(node, time));
    const edges = met.flatMap(([index, { parent }]) => (parent === null ? [] : line([parent, index])));
    strokes(pen, edges, radius > 6 ? 1.5 : 0.7, mixed("faint", "paper", 0.45));
    strokes(pen, line(trail), 3.5, colour("path"));
    strokes(pen, line(abandoned), 2, colour("refused"), [2, 5]);
    for (const [index, node] of met) {
      const fill = mixed("early", "late", 0.2 + (0.8 * (node.visited ?? 0)) / Math.max(end, 1));
      this.node(pen, index, isWaiting(node, time) ? colour("frontier") : fill, radius);
    }
    const path = this.replay.path.slice(0, steps).flatMap(({ node }) => (node === null ? [] : [node]));
    strokes(pen, line(path), 3.5, colour("path"));
    for (const index of path) {
      this.node(pen, index, colour("path"), Math.max(radius, Math.min(5, this.down)));
    }
    this.ring(pen, isAnswer ? null : (visit?.node ?? null), colour("ink"));
    this.ring(pen, marked, colour("path"));
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {number | null} node
   * @param {string} ink
   */
  ring(pen, node, ink) {
    if (node !== null) {
      pen.beginPath();
      pen.arc(...this.points[node], this.radius + 3, 0, 2 * Math.PI);
      pen.lineWidth = 3;
      pen.strokeStyle = ink;
      pen.stroke();
    }
  }

  /**
   * A short state is written on its disc.
   * @param {CanvasRenderingContext2D} pen
   * @param {number} index
   * @param {string} fill
   * @param {number} radius
   */
  node(pen, index, fill, radius) {
    const value = this.replay.nodes[index].name;
    disc(pen, this.points[index], radius, fill);
    if (radius >= 7 && value.length <= Math.min(radius / 3, 7)) {
      write(
        pen,
        value,
        this.points[index],
        Math.max(radius * (value.length > 3 ? 0.7 : 0.95), 9),
        lettering(fill),
        1.8 * radius,
      );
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
      if (gap <= least && isInTree(nodes[index], time)) {
        [nearest, least] = [index, gap];
      }
    });
    if (nearest < 0) {
      return null;
    }
    const { depth, label, cost, visited } = nodes[nearest];
    const visit = visited !== null && visited <= time ? `visit ${grouped(visited)}` : "on the frontier";
    const facts = [depth === 0 ? "a start" : `by ${label}`, `distance ${grouped(cost)}`, visit];
    return { facts, state: nodes[nearest] };
  }
}
