// One moment in words: the state that is visited, and what became of each of its moves.

import { counted, element, grouped, withCode } from "./dom.js";
import { FRONTIERS } from "./frontier.js";
import { isDrawn } from "./state.js";

/**
 * @param {Replay} replay
 * @param {Moment} moment
 */
function headline({ path, caption }, { time, steps, isAnswer, shown }) {
  // A state that is drawn is told better by its picture.
  const name = shown === null || isDrawn(shown) ? "" : `: ${shown.name}`;
  if (steps > 0) {
    return `Path, step ${grouped(path[steps - 1].step)} of ${grouped(path[path.length - 1].step)}${name}`;
  }
  if (isAnswer) {
    return caption;
  }
  return time === 0 ? "Start" : `Visit ${grouped(time)}${name}`;
}

/**
 * How the search came to the state that is shown.
 * @param {Replay} replay
 * @param {Moment} moment
 */
function origin({ nodes, order, starts }, { visit, steps, isAnswer, shown, abandoned }) {
  const kind = FRONTIERS[order];
  if (isAnswer) {
    const move = steps > 1 && shown?.label ? `by \`${shown.label}\`, ` : "";
    return steps > 0 ? `${move}distance ${grouped(shown?.cost ?? 0)}` : shown === null ? "" : `at ${shown.name}`;
  }
  if (visit === null) {
    return kind === undefined ? "" : `The ${kind.name} holds ${counted(starts, "start")}.`;
  }
  const { parent, label, cost } = nodes[visit.node];
  const way = parent === null ? "a start" : `by \`${label}\`, distance ${grouped(cost)}`;
  if (abandoned.length > 0 && parent !== null && order === "dfs") {
    return `after backing out of ${counted(abandoned.length - 1, "state")} to ${nodes[parent].name}, ${way}`;
  }
  return way;
}

/**
 * @param {Replay} replay
 * @param {VisitData["moves"][number]} move
 */
function moveElement({ nodes, reasons, order }, [label, fate, index]) {
  const kind = FRONTIERS[order];
  const [cause, line] = fate === "refused" ? reasons[index] : ["", ""];
  const verdicts = {
    added: kind?.entry ?? "is new",
    requeued: order === "dfs" ? "moves to the top" : "is a cheaper way",
    waiting: kind === undefined ? "already met" : "already waiting",
    visited: "already visited",
    refused: cause === "the edge" ? "off the board" : cause === "terrain" ? `\`${line}\`` : `refused by ${cause}`,
  };
  const target = fate === "refused" || nodes[index].grids.length > 0 ? "" : `→ ${nodes[index].name}`;
  const item = element(
    "li",
    { className: `move ${fate}`, title: line },
    element("code", {}, label),
    ` ${target} `,
    element("span", {}, ...withCode(verdicts[fate])),
  );
  if (fate !== "refused") {
    item.dataset.node = String(index);
  }
  return item;
}

/**
 * @param {Replay} replay
 * @param {Moment} moment
 */
export function visitElements(replay, moment) {
  const { visit, isAnswer, shown } = moment;
  const tried = isAnswer ? [] : (visit?.moves ?? []);
  const refusedLast = tried.toSorted((a, b) => Number(a[1] === "refused") - Number(b[1] === "refused"));
  const moves = refusedLast.map((move) => moveElement(replay, move));
  if (!isAnswer && visit?.omitted) {
    moves.push(element("li", { className: "gap" }, `and ${grouped(visit.omitted)} more`));
  }
  const lines =
    shown !== null && !shown.isText && (shown.lines.length > 1 || shown.grids.length > 0) ? shown.lines : [];
  return [
    element(
      "p",
      {},
      element("b", { className: "phase" }, headline(replay, moment)),
      element("span", { className: "origin" }, ...withCode(origin(replay, moment))),
    ),
    element("div", { className: "lines" }, lines.join(", ")),
    element("ul", {}, ...moves),
  ];
}

/**
 * The figures that run as the search does.
 * @param {Replay} replay
 * @param {Moment} moment
 */
export function figureElements({ measure }, { time, visit, isAnswer }) {
  /** @type {(name: string, className: string, value: number | string | undefined) => HTMLElement} */
  const figure = (name, className, value) =>
    element("span", {}, `${name} `, element("b", { className }, grouped(value ?? "–")));
  const objective = [figure(measure ?? "", "value", visit?.value), figure("best", "best", visit?.best?.[0])];
  return [...(measure === null ? [] : objective.slice(Number(isAnswer))), figure("visits", "visits", time)];
}
