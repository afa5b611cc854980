// The plain data that the package takes and returns.

/** An engine that tscript can behave as. `dialects` lists them, and a later release may add more. */
export type Dialect =
  "tge" | "tge14" | "mbg" | "blockland" | "tgb" | "t2d" | "t3d3" | "t3d4" | "t3d4-dev" | (string & {});

/** The kind of a printed line: `echo`, `warn` or `error`. */
export type Level = "info" | "warning" | "error";

/** What scripts may use. A script that exceeds a limit ends with a `ScriptError` of kind `limit`. */
export interface Limits {
  /** The steps of one job. There is no limit by default, and `Infinity` lifts one. */
  steps?: number;
  /** The steps of all jobs together. There is no limit by default. */
  totalSteps?: number;
  /** The bytes that scripts keep. The default is 256 MB, and the maximum 1 GB. */
  memory?: number;
  /** The depth of calls. The default is 20,000. */
  frames?: number;
  /** The depth to which natives and scripts call each other. The default and maximum is 32. */
  hostDepth?: number;
  /** The nesting of source code. The default and maximum is 128. Deeper code does not compile. */
  nesting?: number;
  /** The length of one string. The default and maximum is 128 MB. */
  stringBytes?: number;
  /** The size of one file, which cannot be changed later. The default is 64 MB, and the maximum 128 MB. */
  fileBytes?: number;
}

/** A part of the language that can be forbidden. */
export type Feature = "loops" | "functions" | "objects" | "global-writes" | "eval";

/** What scripts may do. */
export interface Policy {
  /** The default is `full`. What scripts write always stays in the interpreter's memory. */
  files?: "none" | "read-only" | "full";
  forbid?: readonly Feature[];
  /** The built-ins to leave out, such as `quit` or `SimObject::save`. */
  withoutFunctions?: readonly string[];
}

/** A file that is read only when a script needs it. */
export interface LazyFile {
  readonly size: number;
  read(): Uint8Array;
}

export type FileContent = string | Uint8Array | LazyFile;

/** Files by their paths from the game's root. Paths ignore letter case. */
export type Files = Readonly<Record<string, FileContent>> | Iterable<readonly [string, FileContent]>;

/** A WebAssembly module of the package, or the place to load it from. */
export type WasmSource = URL | string | Response | BufferSource | WebAssembly.Module;

export interface LoadOptions {
  /** Replaces the module beside the package's code, for a bundler that does not follow `new URL()`. */
  wasm?: WasmSource;
}

export interface InterpreterOptions extends LoadOptions {
  /** The default is `t3d3`. That of a game is detected. */
  dialect?: Dialect;
  files?: Files;
  limits?: Limits;
  policy?: Policy;
  /** Receives each printed line. The default writes to `console`. */
  onOutput?: (line: string, level: Level) => void;
  /** Receives each warning after which the script continues. The default passes it to `onOutput` as a line. */
  onDiagnostic?: (diagnostic: Diagnostic) => void;
  /** Returns the date, as `() => new Date()` does. By default, it is 1 January 2000 plus the simulated time. */
  clock?: () => Date;
}

export interface Location {
  readonly file: string;
  /** Counted from 1. */
  readonly line: number;
  readonly sourceLine: string | null;
  /** The start and the end of the code in `sourceLine`. */
  readonly columns: readonly [number, number] | null;
}

export interface StackFrame {
  readonly function: string;
  readonly location: Location | null;
}

export type DiagnosticKind =
  | "syntax"
  | "unknown-function"
  | "unknown-method"
  | "unknown-class"
  | "missing-object"
  | "arguments"
  | "object"
  | "missing-file"
  | "wrong-case"
  | "file"
  | "fatal"
  | "other"
  | (string & {});

export interface Diagnostic {
  readonly kind: DiagnosticKind;
  readonly severity: "note" | "warning" | "error";
  readonly message: string;
  readonly help: string | null;
  readonly location: Location | null;
  /** The innermost call comes first. */
  readonly backtrace: readonly StackFrame[];
}

export type ErrorKind =
  | "syntax"
  | "file"
  | "limit"
  | "interrupted"
  | "not-found"
  | "argument"
  | "forbidden"
  | "host"
  | "panic"
  | "usage"
  | "script"
  | (string & {});

export interface FunctionInfo {
  readonly name: string;
  readonly namespace: string | null;
  readonly package: string | null;
  readonly signature: string;
  readonly help: string;
  readonly isNative: boolean;
}

export interface FieldInfo {
  readonly name: string;
  readonly value: string;
  /** Whether a script has added the field, which its class does not declare. */
  readonly isDynamic: boolean;
}

export interface EventInfo {
  readonly id: number;
  /** The milliseconds until the event is due. */
  readonly delay: number;
  readonly description: string;
}

export interface SliceOptions {
  /** Ends the run, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** About how long scripts run before other tasks get their turn. The default is 8. */
  sliceMilliseconds?: number;
}
