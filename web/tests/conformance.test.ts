// Every recorded case in each of its dialects, whole and in slices, and every compiled case.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { test } from "node:test";

import { createInterpreter, dialects, type Job } from "tscript-wasm";
import { loadTools } from "tscript-wasm/tools";

import { expectations } from "./cases.js";
import { filesIn, fromRoot } from "./support.js";

const SIMULATED_TIME = 700;

const [names, tools] = await Promise.all([dialects(), loadTools()]);
const departures = readFileSync(fromRoot("conformance/departures.txt"), "utf8");
const cases = filesIn(fromRoot("conformance/cases")).filter((path) => /\.(cs|tscript)$/.test(path));
const expected = new Map(cases.map((path) => [path, expectations(fromRoot("conformance/cases", path), names)]));

/** Returns what a script echoes, as one character for each byte. */
async function printed(dialect: string, path: string, script: Uint8Array, slice = Infinity): Promise<string> {
  let output = "";
  const vm = await createInterpreter({
    dialect,
    files: { [path]: script },
    limits: { steps: 100_000_000 },
    onOutput: (line, level) => (output += level === "info" ? `${line}\n` : ""),
  });
  const run = (job: Job) => {
    vm.start(job);
    while (!vm.resume(slice).done);
  };
  try {
    run({ file: path });
    if (vm.quitStatus === undefined) run({ advance: SIMULATED_TIME });
  } finally {
    vm.dispose();
  }
  return Buffer.from(tools.encode(output)).toString("latin1");
}

const recorded = names.filter((dialect) => [...expected.values()].some((blocks) => blocks.has(dialect)));

test("every block of every case is read", () => {
  const headers = cases.map((path) =>
    readFileSync(fromRoot("conformance/cases", path), "latin1").match(/^\/\/--- [a-z].*/gm),
  );
  const runs = headers.flatMap((lines) => lines ?? []).flatMap((line) => line.split(" ").slice(1));
  assert.ok(runs.length > 2500);
  assert.equal(
    [...expected.values()].reduce((sum, blocks) => sum + blocks.size, 0),
    runs.length,
  );
});

for (const dialect of recorded) {
  test(`the cases of ${dialect}`, async (context) => {
    const failures: string[] = [];
    let [sources, compiled] = [0, 0];
    for (const [path, blocks] of expected) {
      if (!blocks.has(dialect)) continue;
      const departs = departures.includes(`cases/${path} ${dialect}:`);
      const check = async (form: string, ...args: [string, Uint8Array, number?]) => {
        const output = await printed(dialect, ...args).catch(String);
        if ((output === blocks.get(dialect)) === departs) failures.push(`${path}, ${form}:\n${output.slice(0, 600)}`);
      };
      const [name, source] = [path.replace(/.*\./, "base/case."), readFileSync(fromRoot("conformance/cases", path))];
      await check("whole", name, source);
      await check("in slices", name, source, 97);
      sources++;
      const dso = fromRoot("conformance/dso", dialect, `${basename(path)}.dso`);
      if (!existsSync(dso)) continue;
      await check("compiled", "base/case.cs.dso", readFileSync(dso));
      await check("decompiled", name, tools.encode(tools.decompile(readFileSync(dso)).source));
      compiled++;
    }
    context.diagnostic(`${sources} cases, of which ${compiled} were also run compiled and decompiled`);
    assert.deepEqual(failures, []);
  });
}
