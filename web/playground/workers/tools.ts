// The worker that answers the editor, so that a running script does not delay it.

import { expose } from "comlink";

import { bindings } from "../../js/tools-module.js";
import { loadTools } from "../../js/tools.js";
import type { Script } from "../engines.js";

const api = {
  check: async ({ source, dialect }: Script) => (await loadTools()).check(source, { dialect }),
  format: async ({ source, dialect }: Script) => (await loadTools()).format(source, { dialect }),
  highlight: async ({ source, dialect }: Script) => (await loadTools()).highlight(source, { dialect }),
  complete: async ({ source, dialect }: Script, at: number) => (await loadTools()).complete(source, at, { dialect }),
  hover: async ({ source, dialect }: Script, at: number) => (await loadTools()).hover(source, at, { dialect }),

  /** Returns the text of a file, if it is a script. */
  async decode(name: string, file: Uint8Array) {
    const text = (await loadTools()).decode(file);
    return bindings.isScript(name, file) && !text.includes("\0") ? text : undefined;
  },

  async decompile(file: Uint8Array) {
    const tools = await loadTools();
    const script = tools.decompile(file);
    return { script, bytes: tools.encode(script.source) as Uint8Array<ArrayBuffer> };
  },
};

export type ToolsApi = typeof api;
expose(api);
