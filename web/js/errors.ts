import type { Diagnostic, ErrorKind } from "./types.js";

/** Returns a diagnostic as `file:line: message`. */
export function describe({ location, message }: Diagnostic): string {
  return location ? `${location.file}:${location.line}: ${message}` : message;
}

/** An error that has ended a job, or a wrong use of the package. Only one of kind `panic` disables an interpreter. */
export class ScriptError extends Error {
  override readonly name = "ScriptError";

  /** If a callback has thrown, the kind is `host`, and `cause` is the exception. */
  constructor(
    readonly kind: ErrorKind,
    readonly diagnostic: Diagnostic,
    options?: ErrorOptions,
  ) {
    super(describe(diagnostic), options);
  }
}

/** Returns an error that is not about a place in a script. */
export function plainError(kind: ErrorKind, message: string, options?: ErrorOptions): ScriptError {
  const diagnostic = { kind: "fatal", severity: "error", message, help: null, location: null, backtrace: [] } as const;
  return new ScriptError(kind, diagnostic, options);
}

/** Converts what a module has thrown. Its own errors are JSON, and anything else has cut its code short. */
export function fromThrown(thrown: unknown): ScriptError {
  if (typeof thrown === "string") return new ScriptError(...(JSON.parse(thrown) as [ErrorKind, Diagnostic]));
  return plainError("panic", `tscript has failed: ${messageOf(thrown)}`, { cause: thrown });
}

/** Calls a function of a module that needs no interpreter. */
export function attempt<T>(call: () => T): T {
  try {
    return call();
  } catch (thrown) {
    throw fromThrown(thrown);
  }
}

export function messageOf(exception: unknown): string {
  try {
    return exception instanceof Error ? exception.message || exception.name : String(exception);
  } catch {
    return "an exception that cannot be shown";
  }
}

/** Checks an argument before it reaches a module, which trusts its types. */
export function string(value: unknown, what: string): string {
  if (typeof value === "string") return value;
  throw new TypeError(`${what} must be a string, but is ${value === null ? "null" : typeof value}`);
}

/** Checks a time or a number of steps. */
export function amount(value: unknown, what: string): number {
  if (typeof value === "number" && value >= 0) return value;
  throw new RangeError(`${what} must be a number that is not negative, but is ${messageOf(value)}`);
}

export function callback<F>(value: F, what: string): F {
  if (typeof value === "function") return value;
  throw new TypeError(`${what} must be a function`);
}

/** Rejects options that are left over, since a misspelled one would be ignored in silence. */
export function noOthers(others: object): void {
  for (const name of Object.keys(others)) throw plainError("usage", `there is no option \`${name}\``);
}
