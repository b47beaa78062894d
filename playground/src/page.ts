// The elements of `index.html`, and the few things that any part of the page does with them.

import { element } from "../../src/render/replay/page/dom.js";
import type { Report } from "./protocol";

export function part<Part extends HTMLElement = HTMLElement>(id: string): Part {
  return document.getElementById(id) as Part;
}

export function reportElement({ severity, text }: Report): HTMLElement {
  const [title, ...rest] = text.split("\n");
  return element("pre", { className: `report ${severity}` }, element("b", {}, title), `\n${rest.join("\n")}`);
}

/** For a request that the engine could not finish. */
export function failureElement(error: unknown): HTMLElement {
  const reason = error instanceof Error ? error.message : String(error);
  const text = `error: the engine gave up: ${reason}\n  help: the \`puzzle\` command has wider limits`;
  return reportElement({ severity: "error", text });
}

/** Points a link or an image at a file that is made here, and frees the one before. */
export function replaceFile(before: string, text: string, type: string): string {
  URL.revokeObjectURL(before);
  return URL.createObjectURL(new Blob([text], { type }));
}
