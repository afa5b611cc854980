// Compares the time of each workload in WebAssembly with that of the native binary, and of Lua 5.4 in WebAssembly.
// TSCRIPT names the binary. Each run is a new process, so WebAssembly starts cold and warms up as it would in a page.

import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

import { createInterpreter } from "tscript-wasm";
import { LuaFactory } from "wasmoon";

const ROUNDS = 5;
const FOLDERS = ["../conformance/bench", "../conformance/bench/programs"];

interface Run {
  readonly milliseconds: number;
  readonly output: string;
}

/** Runs a script in this process. The time leaves out the loading of the module. */
async function runHere(path: string): Promise<Run> {
  const [source, lines] = [readFileSync(path, "utf8"), [] as string[]];
  let run: () => unknown;
  if (path.endsWith(".lua")) {
    const lua = await new LuaFactory().createEngine();
    lua.global.set("print", (...values: unknown[]) => void lines.push(values.join("\t")));
    run = () => lua.doStringSync(source) as unknown;
  } else {
    const vm = await createInterpreter({ onOutput: (line) => lines.push(line) });
    run = () => [{ source }, { advance: 1e9 }].map((job) => vm.run(job));
  }
  const start = performance.now();
  run();
  return { milliseconds: performance.now() - start, output: lines.join("\n") };
}

function inNode(path: string): Run {
  const args = [...process.execArgv, import.meta.filename, path];
  return JSON.parse(execFileSync(process.execPath, args, { encoding: "utf8" })) as Run;
}

function natively(binary: string, path: string): Run {
  const start = performance.now();
  const output = execFileSync(binary, ["run", "--fast", "--no-jit", path], { encoding: "utf8" }).trimEnd();
  return { milliseconds: performance.now() - start, output };
}

const median = (values: number[]) => values.sort((a, b) => a - b)[values.length >> 1] ?? NaN;
const mean = (values: number[]) => Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);

function compare(): void {
  const binary = process.env.TSCRIPT ?? "../target/release/tscript";
  if (!existsSync(binary)) throw new Error(`${binary} is missing. Run \`cargo build --release -p tscript-console\`.`);
  const scripts = FOLDERS.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
  const [toNative, toLua] = [[] as number[], [] as number[]];
  console.log("| Workload | WebAssembly, ms | Times native | Times wasmoon |\n|---|--:|--:|--:|");
  for (const script of scripts
    .filter((path) => path.endsWith(".cs"))
    .sort((a, b) => basename(a).localeCompare(basename(b)))) {
    const rounds = Array.from({ length: ROUNDS }, () => {
      const [own, native, lua] = [inNode(script), natively(binary, script), inNode(script.replace(/cs$/, "lua"))];
      if (own.output !== native.output || !lua.output) throw new Error(`${script} has printed:\n${own.output}`);
      return { own: own.milliseconds, native: native.milliseconds, lua: lua.milliseconds };
    });
    const ratios = [
      median(rounds.map(({ own, native }) => own / native)),
      median(rounds.map(({ own, lua }) => own / lua)),
    ] as const;
    toNative.push(ratios[0]);
    toLua.push(ratios[1]);
    const cells = [
      basename(script, ".cs"),
      median(rounds.map(({ own }) => own)).toFixed(0),
      ...ratios.map((ratio) => ratio.toFixed(2)),
    ];
    console.log(`| ${cells.join(" | ")} |`);
  }
  console.log(`| geometric mean | | ${mean(toNative).toFixed(2)} | ${mean(toLua).toFixed(2)} |`);
}

const script = process.argv[2];
if (script) console.log(JSON.stringify(await runHere(script)));
else compare();
