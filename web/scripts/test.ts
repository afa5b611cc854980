// Runs the tests of the package and of the playground, which must have been built. Arguments choose files by name.

import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";

import { requireChromium } from "./tools.js";

requireChromium();
const wanted = process.argv.slice(2);
const names = readdirSync("tests").filter((name) => name.endsWith(".test.ts"));
const files = names.filter((name) => wanted.length === 0 || wanted.some((part) => name.includes(part)));
if (files.length === 0) throw new Error(`no test file is named like ${wanted.join(" or ")}`);
const options = ["--import=tsx", "--test", "--test-reporter=spec", "--test-timeout=900000"];
const { status } = spawnSync(process.execPath, [...options, ...files.map((name) => `tests/${name}`)], {
  stdio: "inherit",
});
process.exit(status ?? 1);
