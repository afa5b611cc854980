import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { zipSync } from "fflate";
import { createInterpreter, type ErrorKind, type InterpreterOptions, ScriptError } from "tscript-wasm";

/** Returns a path from the root of the repository. */
export function fromRoot(...path: string[]): string {
  return join(fileURLToPath(new URL("../..", import.meta.url)), ...path);
}

/** Returns the paths of the files in a folder and below it, with slashes. */
export function filesIn(folder: string): string[] {
  const entries = readdirSync(folder, { withFileTypes: true });
  return entries.flatMap((entry) =>
    entry.isDirectory() ? filesIn(join(folder, entry.name)).map((path) => `${entry.name}/${path}`) : [entry.name],
  );
}

export function zip(files: Record<string, string | Uint8Array>): Buffer {
  return Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, Buffer.from(text)]))),
  );
}

/** Returns the files of an example game, by their paths below `prefix`. */
export function exampleGame(name: string, prefix = ""): Record<string, Buffer> {
  const folder = fromRoot("examples", name);
  return Object.fromEntries(filesIn(folder).map((path) => [prefix + path, readFileSync(join(folder, path))]));
}

/** Creates an interpreter, and collects what it prints. */
export async function open(options: InterpreterOptions = {}) {
  const lines: string[] = [];
  return { vm: await createInterpreter({ onOutput: (line) => lines.push(line), ...options }), lines };
}

/** Checks that an action fails with one of our errors, and returns that. */
export function failure(action: () => unknown, kind: ErrorKind, message: RegExp): ScriptError {
  try {
    action();
  } catch (error) {
    assert.ok(error instanceof ScriptError, String(error));
    assert.equal(error.kind, kind, error.message);
    assert.match(error.message, message);
    return error;
  }
  assert.fail("the action did not fail");
}
