// The boundary between an interpreter and JavaScript. An exception must never unwind through WebAssembly, so every
// callback passes through here.

import type { Vm } from "../wasm/interpreter.js";
import { describe, fromThrown, messageOf, plainError, ScriptError } from "./errors.js";
import type { Diagnostic, InterpreterOptions, Level } from "./types.js";

const LEVELS: readonly Level[] = ["info", "warning", "error"];

function toConsole(line: string, level: Level): void {
  console[level === "info" ? "log" : level === "warning" ? "warn" : "error"](line);
}

/** What a callback has thrown. It is boxed, because `undefined` can be thrown too. */
interface Exception {
  readonly thrown: unknown;
}

export type Callbacks = Pick<InterpreterOptions, "onOutput" | "onDiagnostic" | "clock">;

export class Host {
  /** The interpreter, or else why it cannot be used. */
  #vm: Vm | ScriptError = plainError("usage", "the interpreter is still being created");
  /** How many calls of the interpreter are running. */
  #depth = 0;
  /** The exception of a native, which its job is about to fail with. */
  #ofNative: Exception | undefined;
  /** The exception of a callback that cannot fail, for which the job is being interrupted. */
  #interrupting: Exception | undefined;

  constructor(private readonly callbacks: Callbacks) {}

  open(create: () => Vm): void {
    try {
      this.#vm = create();
    } catch (thrown) {
      throw fromThrown(thrown);
    }
    this.use(() => undefined);
  }

  close(): void {
    if (this.#vm instanceof ScriptError) return;
    if (this.#depth > 0) throw plainError("usage", "an interpreter cannot be disposed of while it is running");
    this.#vm.free();
    this.#vm = plainError("usage", "the interpreter has been disposed of");
  }

  /** Calls the interpreter. `call` must run no code of the user's, since any exception counts as the module's. */
  use<T>(call: (vm: Vm) => T): T {
    const vm = this.#vm;
    if (vm instanceof ScriptError) throw vm;
    let result;
    this.#depth++;
    try {
      result = call(vm);
    } catch (thrown) {
      this.#depth--;
      throw this.#explain(vm, fromThrown(thrown));
    }
    this.#depth--;
    if (this.#interrupting) throw this.#explain(vm, plainError("interrupted", ""));
    return result;
  }

  /** Calls the interpreter, unless it can no longer be used. */
  ifOpen(call: (vm: Vm) => void): void {
    if (!(this.#vm instanceof ScriptError)) this.use(call);
  }

  /** Gives an error the exception that has caused it. */
  #explain(vm: Vm, error: ScriptError): ScriptError {
    const [ofNative, interrupting] = [this.#ofNative, this.#interrupting];
    this.#ofNative = undefined;
    if (error.kind === "panic") return (this.#vm = error);
    if (interrupting) {
      if (this.#depth === 0) this.#withdrawInterrupt(vm);
      const diagnostic = { ...error.diagnostic, message: messageOf(interrupting.thrown), help: null };
      return new ScriptError("host", diagnostic, { cause: interrupting.thrown });
    }
    if (!ofNative || error.kind !== "host") return error;
    // An error that a native only passes on keeps its kind, so that a limit is still a limit.
    const { thrown } = ofNative;
    if (thrown instanceof ScriptError && thrown.diagnostic.location) return thrown;
    return new ScriptError(thrown instanceof ScriptError ? thrown.kind : "host", error.diagnostic, { cause: thrown });
  }

  #withdrawInterrupt(vm: Vm): void {
    this.#interrupting = undefined;
    vm.resetInterrupt();
  }

  /** Wraps a callback that can fail. The interpreter gets the message of its exception. */
  fallible<A extends unknown[], R>(callback: (...args: A) => R): (...args: A) => R {
    return (...args) => {
      try {
        return callback(...args);
      } catch (thrown) {
        this.#ofNative = { thrown };
        // eslint-disable-next-line @typescript-eslint/only-throw-error -- the module reads a string
        throw thrown instanceof ScriptError ? thrown.diagnostic.message : messageOf(thrown);
      }
    };
  }

  /** Runs a callback that cannot fail. If it throws, the running job is interrupted, and fails with that exception. */
  infallible<R>(callback: () => R, instead: R): R {
    if (this.#interrupting) return instead;
    try {
      return callback();
    } catch (thrown) {
      this.#interrupting = { thrown };
      if (!(this.#vm instanceof ScriptError)) this.#vm.interrupt();
      return instead;
    }
  }

  // The module calls the methods below.

  print(level: number, line: string): void {
    this.infallible(() => (this.callbacks.onOutput ?? toConsole)(line, LEVELS[level] ?? "info"), undefined);
  }

  diagnostic(json: string): void {
    const diagnostic = JSON.parse(json) as Diagnostic;
    const { onDiagnostic } = this.callbacks;
    if (onDiagnostic) this.infallible(() => onDiagnostic(diagnostic), undefined);
    else this.print(LEVELS.indexOf("warning"), `${diagnostic.severity}: ${describe(diagnostic)}`);
  }

  now(): number {
    return this.infallible(() => Number(this.callbacks.clock?.().getTime()), 0);
  }

  utcOffset(): number {
    return this.infallible(() => -60 * Number(this.callbacks.clock?.().getTimezoneOffset()), 0);
  }
}
