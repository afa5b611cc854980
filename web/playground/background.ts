import { type Remote, wrap } from "comlink";

/** The reason with which the calls of an ended worker fail. */
export class Terminated extends Error {}

/** A worker that starts at its first call, and again after it has been ended. */
export class Background<Api> {
  #running: { worker: Worker; api: Remote<Api>; pending: Set<(reason: Error) => void> } | undefined;

  constructor(private readonly create: () => Worker) {}

  async call<T>(request: (api: Remote<Api>) => Promise<T>): Promise<T> {
    const { api, pending } = (this.#running ??= this.#start());
    return new Promise((resolve, reject) => {
      pending.add(reject);
      void request(api)
        .then(resolve, reject)
        .finally(() => pending.delete(reject));
    });
  }

  terminate(reason: Error = new Terminated()): void {
    this.#running?.worker.terminate();
    this.#running?.pending.forEach((reject) => reject(reason));
    this.#running = undefined;
  }

  #start() {
    const worker = this.create();
    worker.addEventListener("error", (event) => {
      this.terminate(new Error(`A part of the playground has failed: ${event.message || "it could not be loaded"}.`));
    });
    return { worker, api: wrap<Api>(worker), pending: new Set<(reason: Error) => void>() };
  }
}
