// The clock that replays share, and what each of them shows at one of its ticks.

/** @param {Replay} replay */
function endOf({ visits }) {
  return visits.at(-1)?.time ?? 0;
}

/**
 * The ticks at which any replay changes, in order: the start, each visit, and then each step of the path or the answer.
 * @param {Replay[]} replays
 */
export function ticksOf(replays) {
  const ticks = replays.flatMap((replay) => [
    ...replay.visits.map(({ time }) => time),
    ...Array.from({ length: Math.max(replay.path.length, 1) }, (_, step) => endOf(replay) + 1 + step),
  ]);
  return [...new Set([0, ...ticks])].sort((a, b) => a - b);
}

/**
 * The nodes from a start to this one. Negative costs can make parents go round in a circle, hence the bound.
 * @param {NodeData[]} nodes
 * @param {number | null} node
 */
function trailTo(nodes, node) {
  const trail = [];
  for (let at = node; at !== null && trail.length < nodes.length; at = nodes[at].parent) {
    trail.push(at);
  }
  return trail.reverse();
}

/**
 * @param {Replay} replay
 * @param {number} tick
 * @returns {Moment}
 */
export function momentAt(replay, tick) {
  const { visits, nodes, path, order, listed } = replay;
  const [end, index] = [endOf(replay), visits.findLastIndex(({ time }) => time <= tick)];
  const visit = visits[index] ?? null;
  const moment = { time: visit?.time ?? 0, end, visit, isAnswer: tick > end, steps: 0, trail: [], abandoned: [] };
  if (moment.isAnswer) {
    const steps = Math.min(tick - end, path.length);
    return { ...moment, steps, shown: path[steps - 1] ?? nodes[visit?.best?.[1] ?? -1] ?? null };
  }
  const shown = nodes[visit?.node ?? 0] ?? null;
  if (visit === null || (order !== "dfs" && order !== "idastar")) {
    return { ...moment, shown };
  }
  const trail = trailTo(nodes, visit.node);
  const before = index > 0 && visit.time <= listed ? trailTo(nodes, visits[index - 1].node) : [];
  const fork = before.findIndex((node, depth) => trail[depth] !== node);
  return { ...moment, shown, trail, abandoned: fork > 0 ? before.slice(fork - 1) : [] };
}

/**
 * Whether a node is on the frontier at a time.
 * @param {NodeData} node
 * @param {number} time
 */
export function isWaiting({ met, visited, replaced }, time) {
  return met <= time && time < (visited ?? replaced ?? Infinity);
}
