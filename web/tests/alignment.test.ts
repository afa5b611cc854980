import assert from "node:assert/strict";
import { test } from "node:test";

import { align } from "../playground/alignment.js";

/** Aligns outputs whose lines are letters, and returns each row as a word. */
function rows(...outputs: string[]): string[] {
  const aligned = align(outputs.map((output) => output.split("")));
  return aligned.map((row) => row.map((index, column) => outputs[column]?.[index ?? -1] ?? "-").join(""));
}

test("equal lines stand beside each other", () => {
  assert.deepEqual(rows("abc", "axc", "ac", "zabyc"), ["---z", "aaaa", "bx-b", "---y", "cccc"]);
  assert.deepEqual(rows("", "ab"), ["-a", "-b"]);
  assert.deepEqual(rows("ab", "xyz"), ["ax", "by", "-z"]);
});

test("outputs with nothing in common keep every line", () => {
  const aligned = rows("a".repeat(1000), "b".repeat(1001));
  assert.deepEqual([aligned.length, aligned[999], aligned[1000]], [1001, "ab", "-b"]);
});
