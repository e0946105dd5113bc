// The lab's work goes to workers, which each run another copy of the editor's wasm.

import type { Bytes } from "./paths.js";

export interface Job {
  module: WebAssembly.Module;
  message: Bytes;
}

/** An answer, or why the worker has failed. */
export type Said = Bytes | string;

interface Running {
  worker: Worker;
  unread?: Said;
}

export class Workers {
  private readonly running = new Map<number, Running>();
  private started = 0;

  constructor(private readonly module: WebAssembly.Module) {}

  start(message: Bytes): number {
    const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
    // Each answer holds all that the earlier ones did, so only the latest is kept.
    const state: Running = { worker };
    worker.onmessage = (event: MessageEvent<Said>) => (state.unread = event.data);
    worker.onerror = (event) => (state.unread = event.message || "the browser could not start a worker");
    worker.postMessage({ module: this.module, message } satisfies Job);
    this.started += 1;
    this.running.set(this.started, state);
    return this.started;
  }

  listen(id: number): Said | undefined {
    const state = this.running.get(id);
    const said = state?.unread;
    if (state) state.unread = undefined;
    return said;
  }

  stop(id: number): void {
    this.running.get(id)?.worker.terminate();
    this.running.delete(id);
  }
}
