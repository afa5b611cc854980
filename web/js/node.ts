// `tscript-wasm/node`: files from the disk.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative, sep } from "node:path";

import type { LazyFile } from "./types.js";

/** Lists a folder for the option `files`. A file is read when a script needs it. Symbolic links are left out. */
export function readFolder(root: string): Map<string, LazyFile> {
  const files = new Map<string, LazyFile>();
  const add = (folder: string) => {
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) add(path);
      if (!entry.isFile()) continue;
      files.set(relative(root, path).replaceAll(sep, "/"), {
        size: statSync(path).size,
        read: () => readFileSync(path),
      });
    }
  };
  add(root);
  return files;
}
