// Scripts that go as deep as they can. They run under Node.js and in a browser's worker.

import type { Interpreter, ScriptError } from "tscript-wasm";
import type { Tools } from "tscript-wasm/tools";

/** Each way to nest: what comes before the levels, what opens one, the core, what closes one, and the end. */
const NESTINGS: readonly (readonly [string, string, string, string, string])[] = [
  ["$a = ", "(", "1", ")", ";"],
  ["$a = ", "!", "1", "", ";"],
  ["$a = ", "- ", "1", "", ";"],
  ["", "$a = ", "1", "", ";"],
  ["", "mAbs(", "1", ")", ";"],
  ["", "RootGroup.isMethod(", "1", ")", ";"],
  ["$a = ", "$b[", "1", "]", ";"],
  ["$a = ", "1 ? ", "1", " : 0", ";"],
  ["$a = ", "", "1", " ? 1 : 0", ";"],
  ["$a = ", "", "RootGroup", ".getId()", ";"],
  ["$a = ", "", "RootGroup", ".b", ";"],
  ["", "if (1) ", "$a = 1;", "", ""],
  ["", "if (1) { ", "$a = 1;", " }", ""],
  ["", "for (%i = 0; %i < 1; %i++) { ", "$a = 1;", " }", ""],
  ["", "switch (1) { case 1: ", "$a = 1;", " }", ""],
  ["", "new SimGroup() { ", "", " };", ""],
  // The last two take more than one level for each repetition.
  ["$a = ", "(1 + ", "1", ")", ";"],
  ["", "new ScriptObject() { a = ", "1", "; }", ";"],
];

/** Long chains that do not count as nesting. */
const CHAINS = [
  "$a = 1" + " + 1".repeat(50_000) + ";",
  "$a = 1" + " @ 1 && 1".repeat(20_000) + ";",
  "if (0) {}" + " else if (0) {}".repeat(20_000),
];

const RECURSIONS = [
  "function f(%n) { return f(%n + 1) + 1; } f(0);",
  'function f() { eval("f();"); } f();',
  "function f() { call(f); } f();",
  "function A::onAdd() { new ScriptObject() { class = A; }; } new ScriptObject() { class = A; };",
  "function f() { viaHost(f); } f();",
  `function f(%n) { ${"$a = $b @ 1; ".repeat(60)} if (%n++ % 16) f(%n); else viaHost(f); } f(0);`,
];

function nested(levels: number): string[] {
  return NESTINGS.map(
    ([start, open, core, close, end]) => start + open.repeat(levels) + core + close.repeat(levels) + end,
  );
}

/** Returns a line for each script that has not ended as it should. */
export async function goDeep(create: () => Promise<Interpreter>, tools: Tools): Promise<string[]> {
  const faults: string[] = [];
  const expect = (kinds: string[], code: string, action: () => unknown) => {
    let [kind, message] = ["ok", ""];
    try {
      action();
    } catch (error) {
      ({ kind, message } = error as ScriptError);
    }
    if (!kinds.includes(kind)) faults.push(`${code.slice(0, 60)} (${code.length}): ${kind} ${message.slice(0, 200)}`);
  };
  const runs = [
    ...[...nested(60), ...nested(124).slice(0, -2), ...CHAINS].map((code) => ({ code, kinds: ["ok"] })),
    ...nested(124)
      .slice(-2)
      .map((code) => ({ code, kinds: ["ok", "limit"] })),
    ...[...nested(130), ...nested(20_000)].map((code) => ({ code, kinds: ["limit"] })),
    ...RECURSIONS.map((code) => ({ code, kinds: ["limit"] })),
  ];
  for (const { code, kinds } of runs) {
    const vm = await create();
    vm.defineFunction("viaHost(name)", ["text"], (name) => vm.call(name));
    // The code runs below the most calls between host and script, each with the most direct calls of the fast tier.
    let levels = 0;
    vm.defineFunction("descend()", [], () => (levels++ < 30 ? vm.call("down", 0) : vm.run({ source: code })));
    vm.eval(
      "function down(%n) { if (%n == -1) return; if (%n < 15) down(%n + 1); else descend(); } for (%i = 0; %i < 99; %i++) down(-1);",
    );
    expect(kinds, code, () => (RECURSIONS.includes(code) ? vm.run({ source: code }) : vm.call("down", 0)));
    expect(["ok"], code, () => vm.eval("1"));
    vm.dispose();
    expect(["ok"], code, () => [tools.check(code), tools.highlight(code), tools.complete(code, code.length >> 1)]);
    expect(["ok", "syntax"], code, () => tools.format(code));
  }
  return faults;
}
