// The examples of the manual. A `console.log` is followed by a comment with what it prints.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import ts from "typescript";

import { fromRoot } from "./support.js";

for (const page of ["docs/web.md", "web/README.md"]) {
  test(`the examples of ${page} print what they say`, () => {
    const examples = Array.from(
      readFileSync(fromRoot(page), "utf8").matchAll(/```ts\n([^]*?)```/g),
      ([, code = ""]) => code,
    );
    assert.notEqual(examples.length, 0);
    for (const code of examples) {
      const script = ts.transpile(code, { module: ts.ModuleKind.ESNext, target: ts.ScriptTarget.ES2022 });
      const printed = execFileSync(process.execPath, ["--input-type=module", "--eval", script], { timeout: 60_000 });
      const expected = Array.from(code.matchAll(/^console\.log.* \/\/ (.*)/gm), ([, line = ""]) => `${line}\n`);
      assert.equal(printed.toString(), expected.join(""), code);
    }
  });
}
