// The tarball of `npm pack`, installed in an empty folder as a user would.

import assert from "node:assert/strict";
import { execSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test } from "node:test";

import { build } from "vite";

import { launch, serve } from "./browser.js";
import { fromRoot } from "./support.js";

const folder = mkdtempSync(join(tmpdir(), "tscript-package-"));
const run = (command: string, cwd = folder) => execSync(command, { cwd, encoding: "utf8", timeout: 120_000 });
const tool = (path: string) => `"${process.execPath}" "${fromRoot("web/node_modules", path)}"`;

before(() => {
  const tarball = run(`npm pack --silent --ignore-scripts --pack-destination "${folder}"`, fromRoot("web")).trim();
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  run(`npm install --offline --no-audit --no-fund ./${tarball}`);
  cpSync(fromRoot("examples/arena"), join(folder, "arena"), { recursive: true });
  cpSync(fromRoot("web/tests/user"), folder, { recursive: true });
});

after(() => rmSync(folder, { recursive: true }));

test("it has types, and runs a game under Node.js", () => {
  run(`${tool("typescript/bin/tsc")} --strict --module nodenext --target es2022 --outDir out node.ts`);
  assert.match(run(`"${process.execPath}" out/node.js`), /Blue wins[^]*Scripts {2}\d run/);
});

test("it runs a game in a page through a bundler, and survives deep scripts in a worker", async () => {
  await build({ root: folder, configFile: false, base: "./", logLevel: "error", worker: { format: "es" } });
  const [site, browser] = await Promise.all([serve(join(folder, "dist")), launch()]);
  try {
    const page = await browser.newPage();
    await page.goto(site.url);
    assert.match(
      await page.locator("#game:not(:empty)").innerText({ timeout: 60_000 }),
      /Blue wins[^]*Scripts {2}\d run/,
    );
    assert.equal(await page.locator("#deep:not(:empty)").innerText({ timeout: 600_000 }), "[]");
  } finally {
    await browser.close();
    site.close();
  }
});
