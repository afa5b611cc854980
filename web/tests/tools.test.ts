import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { loadTools, type Range } from "tscript-wasm/tools";

import { failure, filesIn, fromRoot } from "./support.js";

const tools = await loadTools();

test("problems have ranges in JavaScript's units, and fixes", () => {
  const source = '\ufeff// 😀é\nif ($team == "red")\n   ecko("é😀" @ 1 1);';
  const text = (range: Range) => source.slice(...range);
  const [error, ...warnings] = tools.check(source);
  assert.deepEqual([error?.severity, error?.line], ["error", 3]);
  assert.deepEqual(
    tools.check(source.replace("1 1", "1")).map(({ lint, range }) => [lint, text(range)]),
    [
      ["text-comparison", '"red"'],
      ["undefined-function", "ecko"],
    ],
  );
  assert.ok(warnings.every(({ severity }) => severity === "warning"));
  assert.deepEqual(tools.check("ecko(1);")[0]?.fixes[0]?.edits, [{ range: [0, 4], text: "echo" }]);
});

test("a script is formatted, unless it has an error", () => {
  assert.equal(tools.format("function f(%a){return %a+1;}"), "function f(%a)\n{\n   return %a + 1;\n}\n");
  failure(() => tools.format("\nf(;"), "syntax", /^script.cs:2: /);
  failure(() => tools.format("", { dialect: "unity" }), "usage", /unity/);
});

test("an editor gets completions, hovers and colours", () => {
  const source = '/// Greets 😀.\nfunction greet(%who) { echo("hi" SPC %who); }\n$set = new SimGroup(); $set.getCou';
  const { range, candidates } = tools.complete(source, source.length);
  assert.deepEqual(
    [source.slice(...range), candidates[0]?.name, candidates[0]?.category],
    ["getCou", "getCount", "method"],
  );
  assert.deepEqual(tools.hover(source, source.indexOf("greet"))?.text[0], "Greets 😀.");
  assert.equal(tools.hover(source, 1), null);
  assert.deepEqual(
    tools
      .highlight(source)
      .slice(0, 6)
      .map(({ range, category }) => [source.slice(...range), category]),
    [
      ["/// Greets 😀.", "comment"],
      ["function", "keyword"],
      ["greet", "function"],
      ["%who", "parameter"],
      ["echo", "function"],
      ['"hi"', "string"],
    ],
  );
});

test("a damaged compiled script is refused", () => {
  const compiled = readFileSync(fromRoot("conformance/dso/tge/control_loops.cs.dso"));
  assert.equal(tools.decompile(compiled).dialect, "tge");
  for (let at = 0; at < compiled.length; at++) {
    assert.throws(() => tools.decompile(compiled.subarray(0, at)), { name: "ScriptError", kind: "syntax" });
    const changed = compiled.map((byte, index) => (index === at ? byte ^ 0xff : byte));
    try {
      tools.decompile(changed);
    } catch (error) {
      assert.equal((error as { kind: string }).kind, "syntax", `byte ${at}: ${String(error)}`);
    }
  }
});

test("a script is decoded as exec reads it", () => {
  assert.equal(tools.decode(Buffer.from('\ufeffecho("é");', "utf16le")), 'echo("é");');
  const latin1 = Buffer.from('echo("é");', "latin1");
  assert.deepEqual(Buffer.from(tools.encode(tools.decode(latin1))), latin1);
});

test("the playground's examples are formatted, and only the trap of comparing has warnings", () => {
  const folder = fromRoot("web/playground/examples");
  const lints = filesIn(folder).flatMap((name) => {
    const source = readFileSync(`${folder}/${name}`, "utf8");
    assert.equal(tools.format(source), source, name);
    return tools.check(source).map(({ lint }) => `${name} ${lint ?? "error"}`);
  });
  assert.deepEqual(lints, ["07-comparing.cs text-comparison", "07-comparing.cs unassigned-local"]);
});
