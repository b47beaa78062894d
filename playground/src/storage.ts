// Keeps work in the browser, and packs it into links.

import type { Problem } from "./protocol";

const PREFIX = "puzzle-playground:";
/** The most bytes that a link may unpack to. */
const MAX_LINKED = 4 << 20;

/** A browser may refuse storage, or have none left. The page then works on, and this gives `false`. */
export function remember(key: string, value: string | null): boolean {
  try {
    value === null ? localStorage.removeItem(PREFIX + key) : localStorage.setItem(PREFIX + key, value);
    return true;
  } catch {
    return false;
  }
}

/** All that is remembered under keys that begin so, by the rest of the key. */
export function recall(start: string): Map<string, string> {
  try {
    const entries = Object.entries<string>(localStorage).filter(([key]) => key.startsWith(PREFIX + start));
    return new Map(entries.map(([key, value]) => [key.slice(PREFIX.length + start.length), value]));
  } catch {
    return new Map();
  }
}

/** `null` for a text that is not a problem in JSON. */
export function parseProblem(json: string): Problem | null {
  try {
    const { text, input, example } = JSON.parse(json);
    const isWhole = typeof text === "string" && typeof input === "string";
    return isWhole
      ? { text, input, example: Number.isInteger(example) && example >>> 0 === example ? example : null }
      : null;
  } catch {
    return null;
  }
}

/** What follows the `#` of a link. */
export async function pack(problem: Problem): Promise<string> {
  const deflated = new Blob([JSON.stringify(problem)]).stream().pipeThrough(new CompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(deflated).arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** `null` for a link that is damaged or too large. */
export async function unpack(packed: string): Promise<Problem | null> {
  let size = 0;
  const bounded = new TransformStream<Uint8Array, Uint8Array>({
    transform: (chunk, stream) => {
      size += chunk.length;
      size > MAX_LINKED ? stream.error() : stream.enqueue(chunk);
    },
  });
  try {
    const bytes = Uint8Array.from(atob(packed.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(bounded);
    return parseProblem(await new Response(inflated).text());
  } catch {
    return null;
  }
}
