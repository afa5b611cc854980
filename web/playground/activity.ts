// What the page is busy with. One thing runs at a time, and Stop ends it.

import { byId, setEnabled } from "./dom.js";

/** After this many milliseconds, a run may be an endless loop. */
const LONG = 2000;

let current: { stop: () => void; done: Promise<unknown> } | undefined;

export function setStatus(text: string): void {
  const status = byId("status", HTMLElement);
  // A screen reader would repeat the same text at each step of a playing clock.
  if (status.textContent !== text) status.textContent = text;
}

export function isBusy(): boolean {
  return current !== undefined;
}

/** Ends what is running, and waits until it has ended. */
export async function stop(): Promise<void> {
  while (current) {
    current.stop();
    await current.done;
  }
}

export interface Activity<T> {
  /** What the status line says meanwhile. It is left alone by work that is over in a moment. */
  readonly status?: string;
  /** What the status line says once the work has taken long. */
  readonly whenLong?: string;
  readonly work: (signal: AbortSignal) => Promise<T>;
}

/** Starts an activity once those before it have ended. */
export async function perform<T>({ status, whenLong, work }: Activity<T>): Promise<T> {
  while (current) await current.done;
  const [control, button] = [new AbortController(), byId("stop", HTMLElement)];
  const show = (text: string | undefined) => {
    if (text === undefined) return;
    setStatus(text);
    setEnabled(button, true);
  };
  show(status);
  const timer = setTimeout(() => show(whenLong), LONG);
  const result = work(control.signal).finally(() => {
    clearTimeout(timer);
    current = undefined;
    setEnabled(button, false);
    setStatus("Ready");
  });
  current = { stop: () => control.abort(), done: result.catch(() => undefined) };
  return result;
}
