// The two text panes. That of the puzzle gets its highlighting, problems, hover and completion from the engine.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { type Diagnostic, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  highlightSpecialChars,
  hoverTooltip,
  keymap,
  lineNumbers,
  placeholder,
  type Tooltip,
} from "@codemirror/view";
import { element, withCode } from "../../src/render/replay/page/dom.js";
import type { Engine } from "./engine";
import type { Analysis, Outline, Word } from "./protocol";

/** How long typing must pause before problems are marked, in milliseconds. Highlighting does not wait. */
const PROBLEM_DELAY = 300;

const setHighlights = StateEffect.define<DecorationSet>();

const highlights = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (marks, change) =>
    change.effects.find((effect) => effect.is(setHighlights))?.value ?? marks.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

export class TextPane {
  readonly view: EditorView;
  private readonly extensions: Extension;

  constructor(parent: HTMLElement, label: string, onEdit: () => void, extensions: Extension) {
    this.extensions = [
      extensions,
      lineNumbers(),
      history(),
      highlightSpecialChars(),
      // Ctrl-Enter runs the puzzle.
      keymap.of([...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), ...historyKeymap]),
      EditorState.tabSize.of(2),
      EditorView.contentAttributes.of({ "aria-label": label }),
      EditorView.updateListener.of((update) => update.docChanged && onEdit()),
    ];
    this.view = new EditorView({ parent, extensions: this.extensions });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Shows another text, with no history. It does not count as an edit. */
  open(text: string): void {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
  }
}

export function inputPane(parent: HTMLElement, onEdit: () => void): TextPane {
  return new TextPane(parent, "The input", onEdit, placeholder("Type or paste the puzzle's input here."));
}

export class PuzzlePane extends TextPane {
  private isAnalysing = false;
  private problemTimer = 0;

  constructor(
    parent: HTMLElement,
    private readonly engine: Engine,
    onEdit: () => void,
    private readonly onOutline: (outline: Outline) => void,
  ) {
    super(parent, "The puzzle", onEdit, [
      highlights,
      lintGutter(),
      keymap.of(lintKeymap),
      EditorView.lineWrapping,
      hoverTooltip((view, offset) => hover(engine, view, offset)),
      autocompletion({ override: [(context) => complete(engine, context)], icons: false }),
    ]);
  }

  /** Brings the highlighting and the problems up to date. One request is out at a time, however fast the typing. */
  async analyse(): Promise<void> {
    clearTimeout(this.problemTimer);
    if (this.isAnalysing) {
      return;
    }
    const { text } = this;
    this.isAnalysing = true;
    // A text that the engine gives up on is reported when it is run.
    const analysis = await this.engine.ask("analyse", { text }).catch(() => null);
    this.isAnalysing = false;
    if (text !== this.text) {
      return this.analyse();
    }
    if (analysis !== null) {
      this.show(analysis);
    }
  }

  private show({ highlights, problems, outline }: Analysis): void {
    const marks = highlights
      .filter(([[from, to]]) => from < to)
      .map(([range, kind]) => Decoration.mark({ class: `token-${kind}` }).range(...range));
    this.view.dispatch({ effects: setHighlights.of(Decoration.set(marks)) });
    const mark = (): void => this.view.dispatch(setDiagnostics(this.view.state, problems.map(diagnostic)));
    this.problemTimer = window.setTimeout(mark, problems.length === 0 ? 0 : PROBLEM_DELAY);
    if (outline !== null) {
      this.onOutline(outline);
    }
  }
}

function diagnostic({ code, isWarning, range: [from, to], message, fix }: Analysis["problems"][number]): Diagnostic {
  const renderMessage = (): Node => element("span", {}, ...withCode(message));
  const problem: Diagnostic = {
    from,
    to,
    severity: isWarning ? "warning" : "error",
    source: code,
    message,
    renderMessage,
  };
  if (fix === null) {
    return problem;
  }
  // The problem may have moved since it was found, and its fix moves with it.
  const apply = (view: EditorView, movedFrom: number): void => {
    const [start, end] = fix.range.map((offset) => offset + movedFrom - from);
    view.dispatch({ changes: { from: start, to: end, insert: fix.text } });
    view.focus();
  };
  return { ...problem, actions: [{ name: fix.title.replaceAll("`", ""), apply }] };
}

function wordElement({ signature, doc }: Word): HTMLElement {
  return element("div", { className: "word" }, element("pre", {}, signature), ...withCode(doc.replaceAll("```", "`")));
}

async function hover(engine: Engine, view: EditorView, offset: number): Promise<Tooltip | null> {
  const found = await engine.ask("hover", { text: view.state.doc.toString(), offset }).catch(() => null);
  return found && { pos: found.range[0], end: found.range[1], create: () => ({ dom: wordElement(found.symbol) }) };
}

async function complete(engine: Engine, context: CompletionContext): Promise<CompletionResult | null> {
  const begun = context.matchBefore(/[A-Za-z_]\w*/);
  if (begun === null && !context.explicit && context.matchBefore(/[\w)\]]\./) === null) {
    return null;
  }
  const words = await engine
    .ask("complete", { text: context.state.doc.toString(), offset: context.pos })
    .catch(() => []);
  // Enter after a whole word should begin a line, and not choose a longer word.
  if (!context.explicit && words.some(({ name }) => name === begun?.text)) {
    return null;
  }
  const options = words.map((word) => ({ label: word.name, detail: word.kind, info: () => wordElement(word) }));
  const validFor = (text: string): boolean => /^\w*$/.test(text) && words.every(({ name }) => name !== text);
  return { from: begun?.from ?? context.pos, options, validFor };
}
