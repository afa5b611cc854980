import type { Remote } from "comlink";

import { Terminated } from "./background.js";
import { session } from "./workers.js";
import type { SessionApi } from "./workers/session.js";

/** How many milliseconds a script gets to stop by itself. One call of a built-in can take longer. */
const PATIENCE = 2000;

export const LONG_RUN = "Still running. If this is an endless loop, press Stop.";

/** Makes a call that runs script. The signal stops the script, or failing that the whole worker. */
export async function runScript<T>(signal: AbortSignal, call: (api: Remote<SessionApi>) => Promise<T>): Promise<T> {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const stop = () => {
    session.call((api) => api.stop()).catch(() => undefined);
    const reason = new Terminated("The script did not stop, so the interpreter was restarted. Its state is lost.");
    timer = setTimeout(() => session.terminate(reason), PATIENCE);
  };
  const result = session.call(call);
  if (signal.aborted) stop();
  signal.addEventListener("abort", stop);
  try {
    return await result;
  } finally {
    signal.removeEventListener("abort", stop);
    clearTimeout(timer);
  }
}
