import { amount, noOthers } from "./errors.js";
import type { SliceOptions } from "./types.js";

/** The steps between two looks at the clock. They take a fraction of a millisecond, unless natives are slow. */
const MAX_STEPS = 50_000;
const MIN_STEPS = 100;

/** Waits for the other tasks. A timer would be delayed by 4 ms, and by far more in a hidden page. */
function nextTask(): Promise<void> {
  return new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });
}

/** Calls `resume` with a number of steps until it returns a result, and lets other tasks run in between. */
export async function inSlices<T>(resume: (steps: number) => T | undefined, options: SliceOptions): Promise<T> {
  const { signal, sliceMilliseconds = 8, ...others } = options;
  noOthers(others);
  amount(sliceMilliseconds, "sliceMilliseconds");
  for (let steps = MIN_STEPS; ;) {
    const start = performance.now();
    let now = start;
    do {
      signal?.throwIfAborted();
      const before = now;
      const result = resume(steps);
      if (result !== undefined) return result;
      now = performance.now();
      const isQuick = now - before < sliceMilliseconds / 4;
      steps = isQuick ? Math.min(steps * 2, MAX_STEPS) : Math.max(steps >> 1, MIN_STEPS);
    } while (now - start < sliceMilliseconds);
    await nextTask();
  }
}
