import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { findProgram, PATH_SETTING } from "../src/program";
import { settings } from "./fake-vscode";

const needsShell = { skip: process.platform === "win32" };
const folder = mkdtempSync(join(tmpdir(), "tscript "));
after(() => rmSync(folder, { recursive: true }));

/** Writes a shell script, and names it in the setting. */
function install(name: string, code: string, mode = 0o755): string {
  const path = join(folder, name);
  writeFileSync(path, `#!/bin/sh\n${code}\n`, { mode });
  settings.set(PATH_SETTING, path);
  return path;
}

test("a missing program is named, with the setting that mends it", async () => {
  settings.set(PATH_SETTING, join(folder, "missing"));
  await assert.rejects(findProgram("lsp"), /missing": it was not found\. .* set tscript\.path/);
});

test("a file that is not tscript is refused", needsShell, async () => {
  install("text", "", 0o644);
  await assert.rejects(findProgram("lsp"), /it is not an executable file/);
  install("other", "echo other 1.0");
  await assert.rejects(findProgram("lsp"), /other" is not tscript/);
});

test("an old tscript still debugs, and is too old to be the language server", needsShell, async () => {
  const path = install("old", 'case $1 in --version) echo tscript 0.1.0;; dap) ;; *) exit 2;; esac');
  assert.equal(await findProgram("dap"), path);
  await assert.rejects(findProgram("lsp"), /\(tscript 0\.1\.0\) is too old: it has no language server/);
});

test("a leading `~` is the home folder", needsShell, async () => {
  const path = install("new", "echo tscript 9.0.0");
  process.env.HOME = folder;
  settings.set(PATH_SETTING, "~/new");
  assert.equal(await findProgram("lsp"), path);
});
