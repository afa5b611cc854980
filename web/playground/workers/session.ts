// The worker that runs scripts: the console's interpreter, and those of a comparison.

import { expose } from "comlink";

import { ScriptError } from "../../js/errors.js";
import type { Host } from "../../js/host.js";
import { Interpreter, openHost } from "../../js/interpreter.js";
import type { Job } from "../../js/jobs.js";
import { bindings, load } from "../../js/tools-module.js";
import type { Dialect, InterpreterOptions } from "../../js/types.js";
import { plural, visible } from "../text.js";
import { diagnosticLine, errorLine, type Line, LineBuffer, SCRIPT_NAME } from "./lines.js";
import type { Snapshot } from "./snapshot.js";

/** What each engine gets in a comparison, which must end by itself. */
const COMPARED_STEPS = 100_000_000;
const COMPARED_SECONDS = 10;

export type Request =
  | { run: string }
  | { enter: string }
  /** Lets this many milliseconds pass. */
  | { advance: number }
  | { nextEvent: true };

class Session {
  readonly host: Host;
  readonly vm: Interpreter;

  constructor(
    readonly lines: LineBuffer,
    options: InterpreterOptions,
  ) {
    this.host = openHost(bindings, {
      ...options,
      onOutput: (text, kind) => lines.add({ kind, text: visible(text) }),
      onDiagnostic: (diagnostic) => lines.add(diagnosticLine(diagnostic)),
    });
    this.vm = new Interpreter(bindings, this.host);
  }

  snapshot(): Snapshot {
    return JSON.parse(this.host.use((vm) => (vm as bindings.Vm).snapshot())) as Snapshot;
  }

  /** Runs a job, and returns its result unless it has failed or was stopped. */
  async run(job: Job, signal: AbortSignal): Promise<string | undefined> {
    const sayWhere = () => {
      const { file, line } = this.vm.location ?? {};
      const text = `Stopped after ${plural(this.vm.steps - start, "step")}. What the script has done so far is kept.`;
      this.lines.add({ kind: "warning", text, line: file === SCRIPT_NAME ? line : undefined });
    };
    const start = this.vm.steps;
    signal.addEventListener("abort", sayWhere);
    try {
      return await this.vm.runAsync(job, { signal });
    } catch (error) {
      if (error instanceof ScriptError && error.kind === "panic") throw error;
      if (!signal.aborted) this.lines.add(errorLine(error));
      return undefined;
    } finally {
      signal.removeEventListener("abort", sayWhere);
    }
  }

  /** Runs an entry of the prompt, and shows the value of its last expression. */
  async enter(text: string, signal: AbortSignal): Promise<void> {
    const [statements, expression] = bindings.splitEntry(text);
    if (statements && (await this.run({ eval: statements }, signal)) === undefined) return;
    const value = expression ? await this.run({ eval: expression }, signal) : undefined;
    if (!expression || value === undefined) return;
    const shown = this.host.use((vm) => (vm as bindings.Vm).showResult(expression, value));
    if (shown !== undefined) this.lines.add({ kind: "result", text: visible(shown) });
  }
}

const lines = new LineBuffer();
let current: Session | undefined;
let running = new AbortController();

async function session(dialect: Dialect): Promise<Session> {
  await load();
  return (current ??= new Session(lines, { dialect, clock: () => new Date() }));
}

const api = {
  /** Discards the console's interpreter. */
  reset(): void {
    current?.vm.dispose();
    current = undefined;
  },

  /** Carries out a request in the console's interpreter, which is created in `dialect` if there is none. */
  async perform(dialect: Dialect, request: Request | undefined): Promise<Snapshot> {
    const { signal } = (running = new AbortController());
    const own = await session(dialect);
    if (!request) return own.snapshot();
    if ("advance" in request) await own.run(request, signal);
    else if ("nextEvent" in request) await own.run({ advance: own.vm.nextEvent ?? 0 }, signal);
    else {
      // The user has just written this code, and must hear of a mistake even if it was made before.
      own.host.use((vm) => vm.forgetWarnings());
      own.vm.clearQuit();
      await ("run" in request
        ? own.run({ source: request.run, name: SCRIPT_NAME }, signal)
        : own.enter(request.enter, signal));
    }
    return own.snapshot();
  },

  /** Runs a script and its first events in a new interpreter. Returns its output, unless it was stopped. */
  async trial(dialect: Dialect, source: string): Promise<Line[] | undefined> {
    const { signal } = (running = new AbortController());
    await load();
    const own = new Session(new LineBuffer(), { dialect, limits: { totalSteps: COMPARED_STEPS } });
    const hasRun = (await own.run({ source, name: SCRIPT_NAME }, signal)) !== undefined;
    if (hasRun) await own.run({ advance: COMPARED_SECONDS * 1000 }, signal);
    own.vm.dispose();
    return signal.aborted ? undefined : own.lines.take();
  },

  stop(): void {
    running.abort();
  },

  takeLines(): Line[] {
    return lines.take();
  },

  async isIncomplete(text: string): Promise<boolean> {
    await load();
    return bindings.isIncomplete(text);
  },

  /** Returns how much of a name is typed at the end of `code`, and the names that start with that. */
  complete(code: string): [number, string[]] {
    const found = current?.host.use((vm) => (vm as bindings.Vm).completeEntry(code));
    return found ? (JSON.parse(found) as [number, string[]]) : [0, []];
  },
};

export type SessionApi = typeof api;
expose(api);
