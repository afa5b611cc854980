// The module that has the interpreter and the tools. The playground uses more of it than `tools.ts` exports.

import initialise from "../wasm/tools.js";
import { loader } from "./loader.js";

export * as bindings from "../wasm/tools.js";

export const load = loader(initialise, () => new URL("../wasm/tools_bg.wasm", import.meta.url));
