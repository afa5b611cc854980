// Checks glTF files with the Khronos validator. Without arguments, it exports each level of `yard` and checks those.

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** @typedef {{ numErrors: number, numWarnings: number, messages: { severity: number, pointer: string, message: string }[] }} Issues */
/** @type {{ validateBytes(bytes: Uint8Array): Promise<{ issues: Issues }> }} */
const validator = createRequire(import.meta.url)("gltf-validator");

const GAME = fileURLToPath(new URL("yard", import.meta.url));
const WARNING = 1;

/** @param {string} folder */
function exportLevels(folder) {
  return readdirSync(join(GAME, "levels")).map((level) => {
    const file = join(folder, `${level}.gltf`);
    const command = ["export", GAME, "--dialect", "t3d3", "--mission", `levels/${level}`, "-o", file];
    execFileSync("cargo", ["run", "--quiet", "-p", "tscript-console", "--", ...command], { stdio: "pipe" });
    return file;
  });
}

const folder = mkdtempSync(join(tmpdir(), "tscript-gltf-"));
try {
  const named = process.argv.slice(2);
  for (const file of named.length > 0 ? named : exportLevels(folder)) {
    const { issues } = await validator.validateBytes(new Uint8Array(readFileSync(file)));
    console.log(`${file}: ${issues.numErrors} errors, ${issues.numWarnings} warnings`);
    for (const issue of issues.messages.filter(({ severity }) => severity <= WARNING)) {
      console.log(`  ${issue.pointer}: ${issue.message}`);
      process.exitCode = 1;
    }
  }
} finally {
  rmSync(folder, { recursive: true });
}
