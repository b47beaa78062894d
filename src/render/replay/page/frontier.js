// The queue, the stack or the priority queue of a search, in the order in which its states will leave.

import { element, grouped } from "./dom.js";
import { thumbnail } from "./state.js";
import { isWaiting } from "./timeline.js";

/** Of a longer frontier, the middle is left out. */
const FIRST_ENTRIES = 30;
const LAST_ENTRIES = 8;
/** A state with a grid of at most this many squares is listed as a picture. */
const MAX_THUMBNAIL = 49;

/** @type {Record<string, {name: string, rule: string, entry: string} | undefined>} */
export const FRONTIERS = {
  bfs: { name: "queue", rule: "oldest first", entry: "joins the queue" },
  dfs: { name: "stack", rule: "newest first", entry: "goes on the stack" },
  dijkstra: { name: "priority queue", rule: "cheapest first", entry: "joins the queue" },
  astar: { name: "priority queue", rule: "by cost + estimate", entry: "joins the queue" },
};

/**
 * @param {Replay} replay
 * @param {number} index
 * @param {number} time
 */
function frontierEntry({ nodes, board }, index, time) {
  const { name, cost, estimate, met, grids } = nodes[index];
  const isSmall = board === null && grids.length > 0 && grids[0].size.reduce((a, b) => a * b) <= MAX_THUMBNAIL;
  const entry = element(
    "li",
    { className: met === time ? "entry added" : "entry", title: name },
    isSmall ? thumbnail(grids[0], 15, 105) : element("span", {}, name),
    element("small", {}, estimate === undefined ? grouped(cost) : `${grouped(cost)}+${grouped(estimate)}`),
  );
  entry.dataset.node = String(index);
  return entry;
}

/**
 * @param {Replay} replay
 * @param {Moment} moment
 */
export function frontierElements(replay, { time, visit }) {
  const [kind, { nodes, listed, starts }] = [FRONTIERS[replay.order], replay];
  if (kind === undefined) {
    return [];
  }
  const heading = element(
    "h3",
    {},
    element("span", { className: "name" }, kind.name),
    element("b", { className: "waiting" }, grouped(visit?.waiting ?? starts)),
    element("small", {}, kind.rule),
  );
  if (time > listed) {
    return [heading, element("p", {}, listed < 0 ? "Too long to list." : `Listed up to visit ${grouped(listed)}.`)];
  }
  const waiting = [...nodes.keys()].filter((node) => isWaiting(nodes[node], time));
  waiting.sort((a, b) => nodes[a].rank - nodes[b].rank);
  const hidden = waiting.splice(FIRST_ENTRIES, Math.max(waiting.length - FIRST_ENTRIES - LAST_ENTRIES, 0)).length;
  const entries = waiting.map((node) => frontierEntry(replay, node, time));
  if (hidden > 0) {
    entries.splice(FIRST_ENTRIES, 0, element("li", { className: "gap" }, `${grouped(hidden)} more`));
  }
  return [heading, entries.length === 0 ? element("p", {}, "Empty.") : element("ol", { tabIndex: 0 }, ...entries)];
}
