// The open puzzle and its input: the two texts, the menus that choose them, and what is remembered of them.

import { inputPane, PuzzlePane, type TextPane } from "./editor";
import type { Engine } from "./engine";
import { FIRST_PUZZLE, type Menu, NEW_PUZZLE, titleOf } from "./menu";
import { part } from "./page";
import type { Outline, Problem } from "./protocol";
import { recall, remember } from "./storage";

export interface WorkspaceClient {
  /** Another puzzle or another example has been chosen. */
  opened(): void;
  edited(): void;
  notify(message: string): void;
}

export class Workspace {
  readonly puzzle: PuzzlePane;
  readonly input: TextPane;
  private key = FIRST_PUZZLE;
  /** The puzzle that was chosen last, which may not be open yet. */
  private wanted = FIRST_PUZZLE;
  private example: number | null = null;
  private outline: Outline | null = null;
  private readonly examples = part<HTMLSelectElement>("examples");

  constructor(
    private readonly engine: Engine,
    private readonly menu: Menu,
    private readonly client: WorkspaceClient,
  ) {
    const onPuzzleEdit = (): void => {
      this.puzzle.analyse();
      this.edited();
    };
    this.puzzle = new PuzzlePane(part("puzzle"), engine, onPuzzleEdit, (outline) => this.showOutline(outline));
    this.input = inputPane(part("input"), () => this.edited());
    const select = part<HTMLSelectElement>("library");
    select.onchange = () => this.open(select.value);
    part("new").onclick = () => this.adopt({ text: NEW_PUZZLE, input: "", example: null });
    part("reset").onclick = () => this.reset();
    this.examples.onchange = () => this.chooseExample(Number(this.examples.value));
  }

  get problem(): Problem {
    return { text: this.puzzle.text, input: this.input.text, example: this.example };
  }

  /** Opens what was open last time. */
  resume(): Promise<void> {
    return this.open(recall("open").get("") ?? FIRST_PUZZLE);
  }

  /** Opens a puzzle as one of the reader's own. */
  adopt(problem: Problem): void {
    this.show(this.menu.adopt(problem), problem);
  }

  private async open(key: string): Promise<void> {
    this.wanted = key;
    const [draft, text] = [this.menu.draft(key), this.menu.original(key)];
    if (draft !== null) {
      return this.show(key, draft);
    }
    if (text === undefined) {
      return this.open(FIRST_PUZZLE);
    }
    const first = (await this.engine.ask("analyse", { text })).outline?.examples[0];
    if (key === this.wanted) {
      this.show(key, { text, input: first?.input ?? "", example: first === undefined ? null : 0 });
    }
  }

  private show(key: string, { text, input, example }: Problem): void {
    [this.key, this.wanted, this.example, this.outline] = [key, key, example, null];
    remember("open", key);
    this.puzzle.open(text);
    this.input.open(input);
    part("input-pane").hidden = false;
    this.showMenu();
    this.client.opened();
    this.puzzle.analyse();
  }

  private showMenu(): void {
    this.menu.show(this.key, this.puzzle.text);
    document.title = `${titleOf(this.puzzle.text)} · puzzle playground`;
    part("reset").hidden = this.menu.draft(this.key) === null;
    part("reset").textContent = this.menu.original(this.key) === undefined ? "Delete" : "Reset";
  }

  private reset(): void {
    const isOwn = this.menu.original(this.key) === undefined;
    if (confirm(isOwn ? "Delete this puzzle?" : "Drop your changes to this puzzle and its input?")) {
      this.menu.save(this.key, null);
      this.open(this.key);
    }
  }

  private edited(): void {
    if (!this.menu.save(this.key, this.problem)) {
      this.client.notify("This browser would not keep your work, so save it to a file.");
    }
    this.showMenu();
    this.showExamples();
    this.client.edited();
  }

  private showOutline(outline: Outline): void {
    this.outline = outline;
    part("input").hidden = !outline.readsInput;
    part("input-title").textContent = outline.readsInput ? "Input" : "Params";
    part("input-pane").hidden = !outline.readsInput && outline.examples.length < 2;
    this.showExamples();
  }

  private showExamples(): void {
    const examples = this.outline?.examples ?? [];
    const chosen = examples[this.example ?? -1];
    const options = examples.map((_, index) => new Option(`Example ${index + 1}`, String(index)));
    const isOwn = chosen === undefined || (chosen.input ?? "") !== this.input.text;
    const own = chosen?.hasParams ? `Your own, with the params of example ${Number(this.example) + 1}` : "Your own";
    this.examples.replaceChildren(...(isOwn ? [new Option(own, "-1")] : []), ...options);
    this.examples.value = isOwn ? "-1" : String(this.example);
    this.examples.hidden = examples.length === 0;
  }

  /** The input is replaced as an edit, so that the one before can be got back by undoing. */
  private chooseExample(index: number): void {
    const example = this.outline?.examples[index];
    if (example !== undefined) {
      this.example = index;
      this.input.view.dispatch({ changes: { from: 0, to: this.input.text.length, insert: example.input ?? "" } });
      this.edited();
      this.client.opened();
    }
  }
}
