import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import type { Memento } from "vscode";
import { CsFiles } from "../src/cs-files";
import { type Document, languages, reset, settings, window, workspace } from "./fake-vscode";

const SCRIPT = "function f(%a) {}";

/** Starts a new window. `state` is what the workspace remembers from the windows before. */
function startWindow(state = new Map<string, unknown>()): Map<string, unknown> {
  reset();
  const memento = { get: (key: string) => state.get(key), update: (key: string, value: unknown) => state.set(key, value) };
  new CsFiles(memento as unknown as Memento).watch();
  return state;
}

async function open(path: string, text: string, languageId = "csharp"): Promise<Document> {
  const document = { uri: { scheme: "file", path, fsPath: path, toString: () => path }, languageId, getText: () => text };
  workspace.textDocuments.push(document);
  await workspace.onDidOpenTextDocument.fire(document);
  await show(document);
  return document;
}

async function show(document: Document): Promise<void> {
  window.activeTextEditor = { document };
  await window.onDidChangeActiveTextEditor.fire({ document });
}

async function configure(key: string, value: unknown): Promise<void> {
  settings.set(key, value);
  await workspace.onDidChangeConfiguration.fire({ affectsConfiguration: (section) => section === key });
}

test("a script is switched, and C# and other files are not", async () => {
  startWindow();
  assert.equal((await open("/a.cs", SCRIPT)).languageId, "torquescript");
  assert.equal((await open("/b.cs", "using System;")).languageId, "csharp");
  assert.equal((await open("/c.csx", SCRIPT)).languageId, "csharp");
  assert.equal((await open("/d.cs", SCRIPT, "plaintext")).languageId, "plaintext");
});

test("a project file on the disk decides for an empty file, but not against C#", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "tscript-"));
  context.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "tscript.toml"), "");
  startWindow();
  assert.equal((await open(join(folder, "missing", "a.cs"), "")).languageId, "torquescript");
  assert.equal((await open(join(folder, "b.cs"), "class B {}")).languageId, "csharp");
});

test("a file that becomes a script is switched when it is saved", async () => {
  startWindow();
  const document = await open("/a.cs", "class A {}");
  document.getText = () => SCRIPT;
  await workspace.onDidSaveTextDocument.fire(document);
  assert.equal(document.languageId, "torquescript");
});

test("the setting applies to the open documents", async () => {
  startWindow();
  const documents = [await open("/a.cs", SCRIPT), await open("/b.cs", "using System;")];
  const after = async (value: string) => {
    await configure("tscript.claimCsFiles", value);
    return documents.map(({ languageId }) => languageId);
  };
  assert.deepEqual(await after("always"), ["torquescript", "torquescript"]);
  assert.deepEqual(await after("never"), ["csharp", "csharp"]);
  assert.deepEqual(await after("auto"), ["torquescript", "csharp"]);
});

test("an association wins even over `always`", async () => {
  startWindow();
  await configure("tscript.claimCsFiles", "always");
  await configure("files.associations", { "**/tools/*.cs": "csharp" });
  assert.equal((await open("/tools/a.cs", SCRIPT)).languageId, "csharp");
  assert.equal((await open("/game/a.cs", SCRIPT)).languageId, "torquescript");
});

test("C# that the user picked lasts, until the user picks TorqueScript", async () => {
  const state = startWindow();
  const picked = await open("/a.cs", SCRIPT);
  await languages.setTextDocumentLanguage(picked, "csharp");
  await show(picked);
  assert.equal(picked.languageId, "csharp");

  startWindow(state);
  const reopened = await open("/a.cs", SCRIPT);
  assert.equal(reopened.languageId, "csharp");
  await languages.setTextDocumentLanguage(reopened, "torquescript");
  await configure("tscript.claimCsFiles", "never");
  assert.equal(reopened.languageId, "torquescript");

  startWindow(state);
  assert.equal((await open("/a.cs", SCRIPT)).languageId, "torquescript");
});

test("a language that VS Code resets in the background is not the user's pick", async () => {
  startWindow();
  const hidden = await open("/a.cs", SCRIPT);
  await open("/settings.json", "{}", "json");
  await languages.setTextDocumentLanguage(hidden, "csharp");
  await configure("files.associations", { "*.txt": "markdown" });
  assert.equal(hidden.languageId, "torquescript");
});
