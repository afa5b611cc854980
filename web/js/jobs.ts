import type { Vm, Work } from "../wasm/interpreter.js";
import { amount, string } from "./errors.js";
import { bytesOf } from "./files.js";
import type { Bindings } from "./loader.js";
import type { SimObject } from "./object.js";
import { toPlain, type Value } from "./values.js";

/** One unit of work. */
export type Job =
  /** Runs statements, or evaluates an expression. */
  | { eval: string }
  /** Runs a file. */
  | { file: string }
  /** Runs source or a compiled script as if it were the file `name`. */
  | { source: string | Uint8Array; name?: string }
  /** Calls a function, or a method of `object`. */
  | { call: string; args?: readonly Value[]; object?: SimObject }
  /** Lets this many milliseconds of simulated time pass. */
  | { advance: number };

/** Checks a job, and returns the function that creates it in a module. @internal */
export function prepare(bindings: Bindings, job: Job): (vm: Vm) => Work {
  if ("eval" in job) {
    const code = string(job.eval, "code");
    return (vm) => vm.evalJob(code);
  }
  if ("file" in job) {
    const path = string(job.file, "a path");
    return (vm) => vm.fileJob(path);
  }
  if ("source" in job) {
    const [name, script] = [string(job.name ?? "script.cs", "a name"), bytesOf(bindings, job.source, "a script")];
    return (vm) => vm.sourceJob(name, script);
  }
  if ("call" in job) {
    const [name, args, id] = [string(job.call, "a function"), (job.args ?? []).map(toPlain), job.object?.id];
    return (vm) => vm.callJob(id, name, args);
  }
  if (!("advance" in job)) throw new TypeError("a job must have one of `eval`, `file`, `source`, `call` and `advance`");
  const time = amount(job.advance, "a time");
  return (vm) => vm.advanceJob(time);
}
