// Finds the programs that building and testing need, and says which one is missing.

import { execFileSync } from "node:child_process";
import { accessSync, constants, existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export const TARGET = "wasm32-unknown-unknown";

function missing(what: string, remedy: string): never {
  console.error(`error: ${what} is missing. ${remedy}`);
  process.exit(1);
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function onPath(names: string[]): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const files = names.map((name) => (process.platform === "win32" ? `${name}.exe` : name));
  return files.flatMap((file) => folders.map((folder) => join(folder, file))).find(isProgram);
}

export function requireRust(): void {
  if (!onPath(["cargo"])) missing("Rust", "Install it from https://rustup.rs.");
  const library = execFileSync("rustc", ["--print", "target-libdir", "--target", TARGET], { encoding: "utf8" });
  if (!existsSync(library.trim())) missing("Rust's WebAssembly target", `Run \`rustup target add ${TARGET}\`.`);
}

/** Returns the path of the browser that the tests drive. */
export function requireChromium(): string {
  const named = process.env.CHROMIUM;
  if (named) return isProgram(named) ? named : missing(`The browser \`${named}\``, "Correct the variable CHROMIUM.");
  return (
    onPath(["chromium", "chromium-browser", "google-chrome"]) ??
    missing("Chromium", "Install it (on Debian, `apt-get install chromium`), or set CHROMIUM to its path.")
  );
}
