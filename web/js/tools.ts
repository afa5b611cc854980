// `tscript-wasm/tools`: checking, formatting and decompiling, and an editor's answers about one script.

import type { Analyser } from "../wasm/tools.js";
import { amount, attempt, noOthers, string } from "./errors.js";
import { bindings, load } from "./tools-module.js";
import type { Dialect, LoadOptions } from "./types.js";

export { ScriptError } from "./errors.js";
export type { Dialect, LoadOptions } from "./types.js";

/** A start and an end, as indices of a JavaScript string. */
export type Range = readonly [number, number];

/** What a name or a token is. */
export type Category =
  | "parameter"
  | "local"
  | "global"
  | "function"
  | "method"
  | "field"
  | "object"
  | "datablock"
  | "class"
  | "package"
  | "keyword"
  | "comment"
  | "string"
  | "number"
  | (string & {});

export interface Fix {
  readonly title: string;
  readonly edits: readonly { readonly range: Range; readonly text: string }[];
}

/** An error, or a likely mistake. */
export interface Problem {
  readonly severity: "error" | "warning";
  /** The name of the lint that has found a likely mistake. */
  readonly lint: string | null;
  readonly message: string;
  readonly help: string | null;
  readonly line: number;
  readonly range: Range;
  readonly fixes: readonly Fix[];
}

export interface Candidate {
  readonly name: string;
  /** What to insert. */
  readonly text: string;
  readonly category: Category;
  readonly detail: string;
  readonly docs: string;
}

export interface Completions {
  /** What a candidate replaces. */
  readonly range: Range;
  /** The best comes first. */
  readonly candidates: readonly Candidate[];
}

export interface Hover {
  readonly range: Range;
  /** Lines of code that show what the name is. */
  readonly code: readonly string[];
  /** Paragraphs of plain text. */
  readonly text: readonly string[];
}

export interface Highlight {
  readonly range: Range;
  readonly category: Category;
}

export interface Decompiled {
  readonly source: string;
  /** The engine that has compiled the script. */
  readonly dialect: Dialect;
}

export interface ToolOptions {
  /** The default is `t3d3`. */
  dialect?: Dialect;
}

const analysers = new Map<Dialect | undefined, Analyser>();

function analyse(source: string, { dialect, ...others }: ToolOptions, ask: (analyser: Analyser) => string): string {
  noOthers(others);
  [source, dialect ?? ""].forEach((text) => string(text, "a script or a dialect"));
  return attempt(() => {
    const analyser = analysers.get(dialect) ?? new bindings.Analyser(dialect);
    analysers.set(dialect, analyser);
    return ask(analyser);
  });
}

function bytes(value: unknown): Uint8Array {
  if (value instanceof Uint8Array) return value;
  throw new TypeError("a file must be a Uint8Array");
}

/** The tools see one script and tscript's library. They do not know the natives of any engine. */
class Tools {
  /** Returns a script's errors, and then its likely mistakes. */
  check(source: string, options: ToolOptions = {}): Problem[] {
    return JSON.parse(analyse(source, options, (analyser) => analyser.check(source))) as Problem[];
  }

  /** Formats a script in the style of Torque's own. It throws if the script has a syntax error. */
  format(source: string, options: ToolOptions = {}): string {
    return analyse(source, options, (analyser) => analyser.format(source));
  }

  /** Returns the names that can be typed at an index of the source. */
  complete(source: string, index: number, options: ToolOptions = {}): Completions {
    amount(index, "an index");
    return JSON.parse(analyse(source, options, (analyser) => analyser.complete(source, index))) as Completions;
  }

  /** Describes the name at an index of the source. */
  hover(source: string, index: number, options: ToolOptions = {}): Hover | null {
    amount(index, "an index");
    return JSON.parse(analyse(source, options, (analyser) => analyser.hover(source, index))) as Hover | null;
  }

  /** Returns what each name, literal, keyword and comment is, in order. */
  highlight(source: string, options: ToolOptions = {}): Highlight[] {
    return JSON.parse(analyse(source, options, (analyser) => analyser.highlight(source))) as Highlight[];
  }

  /** Returns the source of a `.dso` file. It throws if the file is damaged, or of an unknown format. */
  decompile(compiled: Uint8Array): Decompiled {
    bytes(compiled);
    const [source = "", dialect = ""] = attempt(() => bindings.decompile(compiled));
    return { source, dialect };
  }

  /** Returns the text of a script's file, in any encoding that `exec` reads. */
  decode(file: Uint8Array): string {
    bytes(file);
    return attempt(() => bindings.decodeScript(file));
  }

  /** Returns the bytes of a text, including any that were not valid UTF-8. */
  encode(text: string): Uint8Array {
    return bindings.toBytes(string(text, "a text"));
  }
}

export type { Tools };

/** Returns the tools. The first call loads their WebAssembly module. */
export async function loadTools(options: LoadOptions = {}): Promise<Tools> {
  await load(options.wasm);
  return new Tools();
}
