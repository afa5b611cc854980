// Reads the recorded cases, whose format `docs/conformance.md` describes.

import { readFileSync } from "node:fs";

/** Returns the bytes that a case expects from each dialect, as one character for each byte. */
export function expectations(path: string, dialects: readonly string[]): Map<string, string> {
  const expected = new Map<string, string>();
  let block: string[] = [];
  for (const line of readFileSync(path, "latin1").split(/\r\n|\r|\n/)) {
    const names = /^\/\/--- (.*)/.exec(line)?.[1]?.split(" ") ?? [];
    if (names.some((name) => dialects.includes(name))) (block = names).forEach((name) => expected.set(name, ""));
    if (!line.startsWith("//>")) continue;
    const text = line.slice(4).replace(/\\x(..)/g, (_, hex: string) => String.fromCharCode(parseInt(hex, 16)));
    block.forEach((name) => expected.set(name, `${expected.get(name) ?? ""}${text}\n`));
  }
  return expected;
}
