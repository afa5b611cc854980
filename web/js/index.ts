// `tscript-wasm`: the interpreter alone.

import initialise, * as bindings from "../wasm/interpreter.js";
import { Interpreter, openHost } from "./interpreter.js";
import { loader } from "./loader.js";
import type { Dialect, InterpreterOptions, LoadOptions } from "./types.js";

export * from "./shared.js";

const load = loader(initialise, () => new URL("../wasm/interpreter_bg.wasm", import.meta.url));

/** Creates an interpreter. The first call loads the WebAssembly module. */
export async function createInterpreter(options: InterpreterOptions = {}): Promise<Interpreter> {
  await load(options.wasm);
  return new Interpreter(bindings, openHost(bindings, options));
}

/** Returns the name of every dialect. */
export async function dialects(options: LoadOptions = {}): Promise<Dialect[]> {
  await load(options.wasm);
  return JSON.parse(bindings.dialects()) as Dialect[];
}
