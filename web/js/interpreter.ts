import type { GivenFiles, Vm } from "../wasm/interpreter.js";
import { amount, callback, noOthers, plainError, string } from "./errors.js";
import { bytesOf, givenFiles } from "./files.js";
import { Host } from "./host.js";
import { type Job, prepare } from "./jobs.js";
import type { Bindings } from "./loader.js";
import * as natives from "./natives.js";
import type {
  Arguments,
  ClassDefinition,
  ClassMembers,
  NativeClass,
  Parameter,
  Result,
  UnknownCall,
} from "./natives.js";
import { objectsOf, SimObject } from "./object.js";
import { inSlices } from "./slices.js";
import type * as data from "./types.js";
import { fromPlain, toPlain, type Type, type Types, type Value } from "./values.js";

export interface NewObject {
  name?: string;
  fields?: Readonly<Record<string, Value>>;
  group?: SimObject;
  /** Replaces the data that the class would create. */
  data?: unknown;
}

export type Progress = { done: false } | { done: true; value: string };

/** JSON has no `Infinity`, and would write both that and `NaN` as no limit at all. */
function settingsJson(settings: object): string {
  return JSON.stringify(settings, (name, value: unknown) =>
    typeof value === "number" ? Math.min(amount(value, `the limit \`${name}\``), 2 ** 64) : value,
  );
}

/** Opens an interpreter, or a game, in a module that is loaded. @internal */
export function openHost(
  bindings: Bindings,
  options: data.InterpreterOptions,
  create = (settings: string, host: Host, files: GivenFiles): Vm => new bindings.Vm(settings, host, files),
): Host {
  const { dialect, files, limits, policy, onOutput, onDiagnostic, clock, ...others } = options;
  delete others.wasm;
  noOthers(others);
  const settings = settingsJson({ dialect, limits, policy, hasClock: clock !== undefined });
  const [host, given] = [new Host({ onOutput, onDiagnostic, clock }), givenFiles(bindings, files)];
  host.open(() => create(settings, host, given));
  return host;
}

/**
 * A TorqueScript interpreter. Every result is text, as in the language itself, and `convert` reads it as another type.
 * Times are in milliseconds. A job that fails throws a `ScriptError`, after which the interpreter can still be used.
 */
export class Interpreter {
  readonly #bindings: Bindings;
  readonly #host: Host;
  /** Identifies the job that was started last. */
  #started = 0;

  /** @internal */
  constructor(bindings: Bindings, host: Host) {
    this.#bindings = bindings;
    this.#host = host;
  }

  /** Frees the interpreter's memory, which the garbage collector cannot do once a callback refers to it. */
  dispose(): void {
    this.#host.close();
  }

  get dialect(): data.Dialect {
    return this.#host.use((vm) => vm.dialect());
  }

  // Running

  /** Runs statements or evaluates an expression, and returns the result. */
  eval(code: string): string {
    return this.run({ eval: code });
  }

  /** Runs a file. */
  exec(path: string): void {
    this.run({ file: path });
  }

  /** Calls `name` or `Namespace::name`. */
  call(name: string, ...args: Value[]): string {
    const [callee, plain] = [string(name, "a function"), args.map(toPlain)];
    return this.#host.use((vm) => vm.call(callee, plain));
  }

  /** Runs a job to its end. */
  run(job: Job): string {
    const work = prepare(this.#bindings, job);
    return this.#host.use((vm) => vm.run(work(vm)));
  }

  /** Runs a job in slices, so that a page stays responsive. Only one job can be paused at a time. */
  async runAsync(job: Job, options: data.SliceOptions = {}): Promise<string> {
    this.start(job);
    const own = this.#started;
    const resume = (steps: number) => {
      if (own !== this.#started) throw plainError("interrupted", "the job was aborted");
      return this.#host.use((vm) => vm.resume(steps));
    };
    try {
      return await inSlices(resume, options);
    } catch (error) {
      if (own === this.#started) this.#host.ifOpen((vm) => vm.abort());
      throw error;
    }
  }

  /** Prepares a job for `resume`, without running any of it. */
  start(job: Job): void {
    const work = prepare(this.#bindings, job);
    this.#host.use((vm) => vm.start(work(vm)));
    this.#started++;
  }

  /** Runs the started job for about this many steps. It does not pause inside a built-in or a native. */
  resume(steps: number): Progress {
    amount(steps, "the steps");
    const value = this.#host.use((vm) => vm.resume(steps));
    return value === undefined ? { done: false } : { done: true, value };
  }

  get isPaused(): boolean {
    return this.#host.use((vm) => vm.isPaused());
  }

  /** The line that is running or paused, if any. */
  get location(): data.Location | undefined {
    return (JSON.parse(this.#host.use((vm) => vm.location())) as data.Location | null) ?? undefined;
  }

  /** Discards the paused job, if there is one, without undoing its effects. */
  abort(): void {
    if (this.isPaused) this.#started++;
    this.#host.use((vm) => vm.abort());
  }

  /** Compiles a script without running it, and returns its errors. */
  check(script: string | Uint8Array, name = "script.cs"): data.Diagnostic[] {
    const [file, bytes] = [string(name, "a name"), bytesOf(this.#bindings, script, "a script")];
    return JSON.parse(this.#host.use((vm) => vm.check(file, bytes))) as data.Diagnostic[];
  }

  /** Redefines a file's functions and packages, and runs none of its other statements. */
  reload(path: string): void {
    string(path, "a path");
    this.#host.use((vm) => vm.reload(path));
  }

  /** The status with which a script has called `quit`. No event runs until `clearQuit` is called. */
  get quitStatus(): number | undefined {
    return this.#host.use((vm) => vm.quitStatus());
  }

  clearQuit(): void {
    this.#host.use((vm) => vm.takeQuitStatus());
  }

  // Time

  /** The simulated time, which passes only when the host advances it. */
  get time(): number {
    return this.#host.use((vm) => vm.time());
  }

  /** Lets time pass, and runs the events that become due. */
  advance(milliseconds: number): void {
    this.run({ advance: milliseconds });
  }

  /** The time until the next event, if any is pending. */
  get nextEvent(): number | undefined {
    return this.#host.use((vm) => vm.nextEvent());
  }

  events(): data.EventInfo[] {
    const rows = this.#host.use((vm): unknown => vm.events()) as [number, number, string][];
    return rows.map(([id, delay, description]) => ({ id, delay, description }));
  }

  /** Adds an event, and returns its id. */
  schedule(delay: number, job: Job): number {
    const [time, work] = [amount(delay, "a delay"), prepare(this.#bindings, job)];
    return this.#host.use((vm) => vm.schedule(time, work(vm)));
  }

  /** Cancels an event of the host or of a script, and returns whether it was pending. */
  cancel(event: number): boolean {
    amount(event, "an event");
    return this.#host.use((vm) => vm.cancel(event));
  }

  // Values and objects

  /** Reads a value as another type, by the rules for a native's arguments. Only `object` can give `undefined`. */
  convert<T extends Type>(value: Value, type: T): T extends "object" ? SimObject | undefined : Types[T] {
    const [plain, json] = [toPlain(value), JSON.stringify(string(type, "a type"))];
    const converted: unknown = this.#host.use((vm): unknown => vm.convert(plain, json));
    return fromPlain(this.#host, type, converted) as never;
  }

  getGlobal(name: string): string {
    string(name, "a global");
    return this.#host.use((vm) => vm.global(name));
  }

  setGlobal(name: string, value: Value): void {
    const [global, plain] = [string(name, "a global"), toPlain(value)];
    this.#host.use((vm) => vm.setGlobal(global, plain));
  }

  /** Returns the names of the globals, each with its `$`. */
  globals(): string[] {
    return this.#host.use((vm) => vm.globals());
  }

  hasFunction(name: string): boolean {
    string(name, "a function");
    return this.#host.use((vm) => vm.hasFunction(name));
  }

  functions(): data.FunctionInfo[] {
    return JSON.parse(this.#host.use((vm) => vm.functions())) as data.FunctionInfo[];
  }

  create(className: string, { name, fields = {}, group, data, ...others }: NewObject = {}): SimObject {
    noOthers(others);
    [className, name ?? ""].forEach((text) => string(text, "the class or name of an object"));
    const [names, values, owner] = [Object.keys(fields), Object.values(fields).map(toPlain), group?.id];
    return new SimObject(
      this.#host,
      this.#host.use((vm) => vm.create(className, name, names, values, owner, data)),
    );
  }

  /** Finds an object by its id, its name or a path such as `Level/Door`. */
  find(reference: string | number): SimObject | undefined {
    const text = String(reference);
    const id = this.#host.use((vm) => vm.find(text));
    return id === undefined ? undefined : new SimObject(this.#host, id);
  }

  /** `RootGroup`. */
  get root(): SimObject {
    return new SimObject(
      this.#host,
      this.#host.use((vm) => vm.root()),
    );
  }

  /** Returns every object, sorted by id. */
  objects(): SimObject[] {
    return objectsOf(
      this.#host,
      this.#host.use((vm) => vm.objects()),
    );
  }

  // Natives

  /**
   * Adds or replaces a function. `signature` has the form `name(first, second)`. A call whose arguments do not fit the
   * parameters gets a warning, and `body` does not run. If `body` throws, the job ends with an error of kind `host`.
   */
  defineFunction<const List extends readonly Parameter[]>(
    signature: string,
    parameters: List,
    body: (...args: Arguments<List>) => Result,
    help = "",
  ): void {
    natives.defineNative(this.#host, "function", { signature, parameters, help }, body);
  }

  /** Adds a class. Its objects call the script's `onAdd` and `onRemove`, and have the methods of their name and `class`. */
  defineClass<Data = undefined>(name: string, definition: ClassDefinition<Data> = {}): NativeClass<Data> {
    return natives.defineClass(this.#host, name, definition, "new");
  }

  /** Adds data, fields, hooks or methods to a class that exists, such as a game's stand-in, and so to its subclasses. */
  extendClass<Data = unknown>(name: string, members: ClassMembers<Data> = {}): NativeClass<Data> {
    return natives.defineClass(this.#host, name, members, "extension");
  }

  /** Makes a global read and write a value of the host. The accessors cannot use the interpreter. */
  bindGlobal<T extends Type>(name: string, type: T, get: () => Value, set: (value: Types[T]) => void): void {
    natives.bindGlobal(this.#host, string(name, "a global"), type, callback(get, "`get`"), callback(set, "`set`"));
  }

  /** Sets what answers calls of unknown functions and methods. Returning `undefined` leaves a call unknown. */
  onUnknownFunction(fallback: (call: UnknownCall) => Value): void {
    natives.onUnknownFunction(this.#host, callback(fallback, "a fallback"));
  }

  /** Reports a warning at the line that is running. */
  warn(message: string): void {
    string(message, "a message");
    this.#host.use((vm) => vm.warn(message));
  }

  // Files

  /** Returns a file as scripts see it, if it exists. */
  readFile(path: string): Uint8Array | undefined {
    string(path, "a path");
    return this.#host.use((vm) => vm.readFile(path));
  }

  /** Adds or replaces a file, in the interpreter's memory. */
  writeFile(path: string, content: string | Uint8Array): void {
    const [file, bytes] = [string(path, "a path"), bytesOf(this.#bindings, content, "a file's content")];
    this.#host.use((vm) => vm.writeFile(file, bytes));
  }

  // Limits

  /** Changes the limits that are named, and keeps the others. */
  setLimits(limits: data.Limits): void {
    const json = settingsJson({ ...limits });
    this.#host.use((vm) => vm.setLimits(json));
  }

  /** Forbids a feature in the code that is compiled from now on. */
  forbid(feature: data.Feature): void {
    const json = JSON.stringify(string(feature, "a feature"));
    this.#host.use((vm) => vm.forbid(json));
  }

  /** The steps of all jobs so far. */
  get steps(): number {
    return this.#host.use((vm) => vm.steps());
  }

  /** Charges steps for a native's own work. It throws if the running job has none left. */
  spend(steps: number): void {
    amount(steps, "the steps");
    this.#host.use((vm) => vm.spend(steps));
  }

  /** Estimates the bytes that count toward the memory limit. */
  memoryUsed(): number {
    return this.#host.use((vm) => vm.memoryUsed());
  }
}
