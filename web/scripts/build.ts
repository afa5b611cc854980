// Builds the package into `dist/`, and the playground into `site/`.

import { execFileSync } from "node:child_process";
import { copyFileSync, cpSync, rmSync } from "node:fs";
import { join } from "node:path";

import { build } from "vite";

import { requireRust, TARGET } from "./tools.js";

/** Each module of the package, and its features of the crate. */
const MODULES = { interpreter: "", tools: "tools", game: "game" };

/** Optimising for size leaves even a slice's index as a call, which halves the speed. This inlines small functions. */
const INLINING = "-Cllvm-args=-inline-threshold=60";

function run(program: string, ...args: string[]): void {
  execFileSync(program, args, { stdio: "inherit" });
}

function buildModules(): void {
  const metadata = execFileSync("cargo", ["metadata", "--no-deps", "--format-version=1"], { encoding: "utf8" });
  const { target_directory: target } = JSON.parse(metadata) as { target_directory: string };
  for (const [name, features] of Object.entries(MODULES)) {
    run(
      "cargo",
      "rustc",
      "--locked",
      "--lib",
      "--profile=web",
      `--target=${TARGET}`,
      `--features=${features}`,
      "--",
      INLINING,
    );
    const module = join(target, TARGET, "web", "tscript_web.wasm");
    run("cargo", "run", "--locked", "--quiet", "--features=bindgen", "--bin=bindgen", module, name, "wasm");
  }
}

requireRust();
for (const folder of ["wasm", "dist"]) rmSync(folder, { recursive: true, force: true });
buildModules();
cpSync("wasm", "dist/wasm", { recursive: true });
run(process.execPath, "node_modules/typescript/bin/tsc", "-p", "js");
copyFileSync("../LICENSE", "LICENSE");
await build();
