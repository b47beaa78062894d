// The puzzles that can be opened: the library's, and the reader's own. Each keeps its own edits.

import { element } from "../../src/render/replay/page/dom.js";
import type { LibraryPuzzle, Problem } from "./protocol";
import { parseProblem, recall, remember } from "./storage";

export const FIRST_PUZZLE = "knight-cow";
const OWN = "own-";

export const NEW_PUZZLE = `puzzle "My maze"

grid """
  S.....#.....
  .###..#..#..
  ...#..#..#..
  ...#.....#..
  ...####..#.G
  """

start 'S'
goal 'G'
blocked '#'
moves orthogonal

find shortest
`;

export function titleOf(text: string): string {
  return /^\s*puzzle\s+"(.+?)"/m.exec(text)?.[1] ?? "Untitled";
}

export class Menu {
  constructor(
    private readonly select: HTMLSelectElement,
    private readonly library: LibraryPuzzle[],
  ) {}

  /** The library's own text of a puzzle. */
  original(key: string): string | undefined {
    return this.library.find(({ name }) => name === key)?.text;
  }

  draft(key: string): Problem | null {
    return parseProblem(recall("draft:").get(key) ?? "");
  }

  /** `null` forgets the edits. It gives `false` if the browser would not keep them. */
  save(key: string, problem: Problem | null): boolean {
    return remember(`draft:${key}`, problem && JSON.stringify(problem));
  }

  /** Keeps a puzzle among the reader's own, unless it is there already, and gives its key. */
  adopt(problem: Problem): string {
    const same = [...recall(`draft:${OWN}`)].find(([, json]) => json === JSON.stringify(problem));
    const key = OWN + (same?.[0] ?? Date.now());
    this.save(key, problem);
    return key;
  }

  /** `text` is that of the open puzzle, which storage may have refused. */
  show(open: string, text: string): void {
    const drafts = recall("draft:");
    const groups = new Map<string, HTMLOptionElement[]>();
    const add = (group: string, title: string, key: string): void => {
      groups.set(group, [...(groups.get(group) ?? []), new Option(title, key)]);
    };
    for (const key of [...new Set([...drafts.keys(), open])].filter((key) => key.startsWith(OWN)).sort()) {
      add("Your puzzles", titleOf(key === open ? text : (parseProblem(drafts.get(key) ?? "")?.text ?? "")), key);
    }
    for (const { folder, name, text } of this.library) {
      const group = folder === "" ? "First puzzles" : folder[0].toUpperCase() + folder.slice(1).replaceAll("-", " ");
      add(group, titleOf(text) + (drafts.has(name) ? " (edited)" : ""), name);
    }
    this.select.replaceChildren(...[...groups].map(([label, options]) => element("optgroup", { label }, ...options)));
    this.select.value = open;
  }
}
