// Runs the engine off the page's thread. It is sent the compiled module first, and then requests in JSON.

import type { Message } from "./protocol";

/** WebAssembly memory never shrinks, so an instance that has grown past this many bytes is replaced. */
const MAX_KEPT_MEMORY = 256 << 20;

interface EngineExports {
  memory: WebAssembly.Memory;
  serve_request(length: number): void;
}

let compiled: WebAssembly.Module;
let engine: EngineExports | null = null;

function serve(text: string): void {
  const request = new TextEncoder().encode(text);
  current = { request, hasEnded: false };
  try {
    engine ??= new WebAssembly.Instance(compiled, { host }).exports as unknown as EngineExports;
    engine.serve_request(request.length);
    engine = engine.memory.buffer.byteLength > MAX_KEPT_MEMORY ? null : engine;
  } catch (error) {
    engine = null;
    const isTooDeep = /call stack|recursion/i.test(String(error));
    send(["failure", isTooDeep ? "this puzzle nests or recurses more deeply than the browser allows" : String(error)]);
  }
}

let current = { request: new Uint8Array(), hasEnded: true };

/** A panic reports itself and then traps, so only the first ending counts. */
function send(message: Message): void {
  if (!current.hasEnded) {
    current.hasEnded = message[0] !== "event";
    postMessage(message);
  }
}

function bytes(start: number, length: number): Uint8Array {
  return new Uint8Array((engine as EngineExports).memory.buffer, start >>> 0, length);
}

/** What `src/host/browser.rs` imports. */
const host = {
  milliseconds: (): number => performance.now(),
  copy_request: (start: number, length: number): void => bytes(start, length).set(current.request),
  post_message: (start: number, length: number): void =>
    send(JSON.parse(new TextDecoder().decode(bytes(start, length)))),
};

self.onmessage = ({ data }: MessageEvent<WebAssembly.Module | string>) => {
  if (typeof data === "string") {
    serve(data);
  } else {
    compiled = data;
  }
};
