import { fetchWasm } from "#fetch";

import type * as Interpreter from "../wasm/interpreter.js";
import { messageOf, plainError } from "./errors.js";
import type { WasmSource } from "./types.js";

/** What all three modules export. */
export type Bindings = Pick<typeof Interpreter, "Vm" | "GivenFiles" | "toBytes" | "dialects">;

type Initialise = (options: { module_or_path: Exclude<WasmSource, URL | string> }) => Promise<unknown>;

/** Returns a function that loads a module once. After a failure, its next call tries again. */
export function loader(initialise: Initialise, beside: () => URL): (source?: WasmSource) => Promise<void> {
  let loading: Promise<void> | undefined;
  async function load(source: WasmSource): Promise<void> {
    const isAddress = typeof source === "string" || source instanceof URL;
    try {
      const base = typeof location === "undefined" ? import.meta.url : location.href;
      await initialise({ module_or_path: isAddress ? await fetchWasm(new URL(source, base)) : source });
    } catch (cause) {
      loading = undefined;
      const what = isAddress ? `\`${source.toString()}\`` : "the WebAssembly module";
      throw plainError("file", `cannot load ${what}: ${messageOf(cause)}`, { cause });
    }
  }
  return (source) => (loading ??= load(source ?? beside()));
}
