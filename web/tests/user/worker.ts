import { createInterpreter } from "tscript-wasm";
import { loadTools } from "tscript-wasm/tools";

import { goDeep } from "./deep.js";

postMessage(await goDeep(() => createInterpreter({ onOutput: () => undefined }), await loadTools()).catch(String));
