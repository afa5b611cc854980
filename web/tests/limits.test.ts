// Whatever a script does ends in one of our errors, and never in a trap.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { createInterpreter, type Interpreter, ScriptError } from "tscript-wasm";

import { failure, fromRoot, open } from "./support.js";

const ignore = () => undefined;

/** Runs code that may fail, and returns a description if it has cut the module short. */
function trap(vm: Interpreter, code: string): string | undefined {
  try {
    vm.eval(code);
  } catch (error) {
    if (!(error instanceof ScriptError) || error.kind === "panic") return `${code}: ${String(error)}`;
  }
  return undefined;
}

test("steps are limited for each job and in total", async () => {
  const { vm } = await open({ limits: { steps: 1000 } });
  failure(() => vm.eval("while (1) {}"), "limit", /1000 steps/);
  vm.setLimits({ steps: Infinity, totalSteps: vm.steps + 100_000 });
  vm.eval("for (%i = 0; %i < 5000; %i++) {}");
  failure(() => vm.eval("while (1) {}"), "limit", /steps/);
});

test("deep recursion and deep nesting end in errors, on a stack of 450 KB", () => {
  const script = `
    import { createInterpreter } from "tscript-wasm";
    import { loadTools } from "tscript-wasm/tools";
    import { goDeep } from "./tests/user/deep.ts";
    console.log(JSON.stringify(await goDeep(createInterpreter, await loadTools())));`;
  const args = ["--stack-size=450", "--import=tsx", "--input-type=module", "--eval", script];
  const output = execFileSync(process.execPath, args, { encoding: "utf8", timeout: 600_000, stdio: "pipe" });
  assert.deepEqual(JSON.parse(output), []);
});

test("each runaway script of the benchmark is stopped", async () => {
  const lines = readFileSync(fromRoot("console/benches/speed/runaways.txt"), "utf8").split("\n");
  const scripts = lines.filter((line) => line && !line.startsWith("#"));
  assert.ok(scripts.length > 80);
  for (const script of scripts) {
    const vm = await createInterpreter({ limits: { memory: 16 << 20, steps: 50_000_000 }, onOutput: ignore });
    assert.equal(trap(vm, `$m = strrepeat(a, 1 << 18); ${script}`), undefined);
    assert.equal(vm.eval("1 + 1"), "2", script);
    vm.dispose();
  }
});

test("the highest memory limit holds in a heap of 32 bits", async () => {
  for (const script of ["while (1) $a[$n++ | 0] = $m @ $n;", "while (1) $a[$n++ | 0] = $m = $m @ $m;"]) {
    const { vm } = await open({ limits: { memory: 1 << 30 } });
    failure(() => vm.eval(`$m = strrepeat(a, 1 << 20); ${script}`), "limit", /memory|string/);
    vm.dispose();
  }
});

test("the longest text reaches JavaScript, even if none of it is UTF-8", async () => {
  const { vm, lines } = await open({ limits: { memory: 1 << 30 } });
  assert.equal(vm.eval('$s = strrepeat("\\xff", 128 << 20); echo($s); return $s;').length, 128 << 20);
  assert.equal(lines[0]?.length, 128 << 20);
  vm.dispose();
});

test("no argument makes a built-in overflow 32 bits", async () => {
  const edges = ["2147483647", "-2147483648", "1073741825", "65536", "-1", '"1e30"', "$long", '""', "Box"];
  const create = async () => {
    const vm = await createInterpreter({ limits: { steps: 100_000, memory: 32 << 20 }, onOutput: ignore });
    vm.eval('$long = strrepeat("a 1\\t", 16384); new SimGroup(Box) { new SimObject(); };');
    return vm;
  };
  const traps = [];
  for (const { name, namespace, signature } of (await create()).functions()) {
    const count = Math.max(signature.split(",").length, 2);
    let vm = await create();
    const callee = namespace ? `(new ${namespace}()).${name}` : name;
    for (const [first, others] of edges.flatMap((first) => edges.map((others) => [first, others]))) {
      for (const length of new Set([1, 2, count])) {
        const found = trap(vm, `${callee}(${[first, ...Array<string | undefined>(length - 1).fill(others)].join()});`);
        if (!found) continue;
        traps.push(found);
        vm = await create();
      }
    }
    vm.dispose();
  }
  assert.deepEqual(traps, []);
});
