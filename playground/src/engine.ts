// One worker that runs the engine, and answers requests in the order in which they were made.

import type { Exchanges, Message, RunEvent } from "./protocol";

/** What a request is rejected with when its worker is stopped. */
export class Stopped extends Error {}

interface Pending {
  resolve(reply: unknown): void;
  reject(error: Error): void;
  onEvent(event: RunEvent): void;
}

export async function compileEngine(): Promise<WebAssembly.Module> {
  const { body } = await fetch("puzzle.wasm");
  // Not every file server knows the type of a `.wasm` file.
  return WebAssembly.compileStreaming(new Response(body, { headers: { "content-type": "application/wasm" } }));
}

export class Engine {
  private worker: Worker | null = null;
  private pending: Pending[] = [];

  constructor(private readonly compiled: Promise<WebAssembly.Module>) {}

  ask<Kind extends keyof Exchanges>(
    kind: Kind,
    fields: Exchanges[Kind][0],
    onEvent: (event: RunEvent) => void = () => {},
  ): Promise<Exchanges[Kind][1]> {
    // JSON can hold half of a surrogate pair, and the engine's strings cannot.
    const whole = (_: string, value: unknown): unknown =>
      typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value;
    const [worker, request] = [this.start(), JSON.stringify({ kind, ...fields }, whole)];
    this.compiled.then(
      () => worker.postMessage(request),
      (error) => this.stop(error),
    );
    return new Promise((resolve, reject) =>
      this.pending.push({ resolve: resolve as Pending["resolve"], reject, onEvent }),
    );
  }

  /** Starts the worker if it is not running, so that a request need not wait for that. */
  start(): Worker {
    if (this.worker === null) {
      const worker = new Worker("worker.js");
      worker.onmessage = ({ data }: MessageEvent<Message>) => worker === this.worker && this.receive(data);
      worker.onerror = () => this.stop(new Error("the engine could not be started"));
      // A failure to compile is reported by the first request.
      this.compiled.then((module) => worker.postMessage(module)).catch(() => {});
      this.worker = worker;
    }
    return this.worker;
  }

  /** Ends whatever the engine is doing. The next request starts it again. */
  stop(reason: Error = new Stopped()): void {
    this.worker?.terminate();
    this.worker = null;
    for (const { reject } of this.pending.splice(0)) {
      reject(reason);
    }
  }

  private receive(message: Message): void {
    if (message[0] === "event") {
      this.pending[0]?.onEvent(message[1]);
    } else if (message[0] === "reply") {
      this.pending.shift()?.resolve(message[1]);
    } else {
      this.pending.shift()?.reject(new Error(message[1]));
    }
  }
}
