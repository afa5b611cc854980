// Running scripts: values, objects, files, time, errors and slices.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { createInterpreter, type Diagnostic, dialects, ScriptError } from "tscript-wasm";
import { readFolder } from "tscript-wasm/node";

import { ENGINES } from "../playground/engines.js";
import { failure, fromRoot, open } from "./support.js";

test("a module that cannot be loaded is named, and can be loaded later", async () => {
  await assert.rejects(createInterpreter({ wasm: "./missing.wasm" }), /cannot load `.\/missing.wasm`/);
  await assert.rejects(createInterpreter({ wasm: new Uint8Array(3) }), /cannot load the WebAssembly module/);
  assert.equal((await open()).vm.eval("1 + 2"), "3");
});

test("the interpreter alone is at most 1 MB gzipped", () => {
  const files = ["interpreter_bg.wasm", "interpreter.js"].map((name) => readFileSync(fromRoot("web/dist/wasm", name)));
  const { length } = gzipSync(Buffer.concat(files), { level: 9 });
  assert.ok(length <= 1_000_000, `it has ${length} bytes`);
});

test("each dialect gives its own results, and the playground offers each", async () => {
  assert.deepEqual((await dialects()).sort(), [...ENGINES.keys()].sort());
  const { vm } = await open({ dialect: "t2d" });
  assert.deepEqual([vm.dialect, vm.eval("1 / 3"), (await open()).vm.eval("1 / 3")], ["t2d", "0.333333333", "0.333333"]);
  await assert.rejects(createInterpreter({ dialect: "unity" }), /unity.*tge/);
});

test("sin, pow and their kin give the digits of the other systems", async () => {
  const { vm } = await open({ dialect: "t3d4" });
  vm.eval("function all(%x) { return mFloatLength(%x * 1048576, 9); }");
  const pinned = [
    ...readFileSync(fromRoot("interp/tests/library/digits.rs"), "utf8").matchAll(/\("(m.+)", "(-?\d+)"\)/g),
  ];
  assert.ok(pinned.length >= 10);
  for (const [, call = "", checksum] of pinned) {
    vm.eval(`$digits = ""; for ($i = 1; $i <= 1000; $i++) { $x = $i / 1000; $digits = $digits SPC all(${call}); }`);
    assert.equal(vm.eval("getStringCRC($digits)"), checksum, call);
  }
});

test("values cross in both directions", async () => {
  const { vm } = await open();
  vm.eval("function same(%x) { return %x; }");
  const given = [
    1234567,
    -5,
    2 ** 40,
    0.5,
    1 / 3,
    true,
    false,
    null,
    undefined,
    7n,
    [1, 2.5, 3],
    [1, 2],
    "é😀",
    vm.root,
  ];
  const texts = ["1234567", "-5", "1099511627776", "0.5", "0.333333", "1", "0", "", "", "7", "1 2.5 3", "1 2", "é😀"];
  assert.deepEqual(
    given.map((value) => vm.call("same", value)),
    [...texts, String(vm.root.id)],
  );
  assert.deepEqual(
    [
      vm.convert("12 apples", "int"),
      vm.convert("0.25", "number"),
      vm.convert("true", "bool"),
      vm.convert("1 2", "vector"),
    ],
    [12, 0.25, true, [1, 2, 0]],
  );
  assert.equal(vm.convert("RootGroup", "object")?.id, vm.root.id);
  failure(() => vm.convert("lots", "int"), "argument", /expected a number, but got "lots"/);
  assert.throws(() => vm.call("same", {} as never), /cannot take this object/);
});

test("no byte of a text is lost", async () => {
  const { vm } = await open();
  const bytes = Uint8Array.from({ length: 255 }, (_, at) => at + 1);
  vm.setGlobal("$all", bytes);
  vm.setGlobal("$copy", vm.getGlobal("$all"));
  assert.deepEqual([vm.convert(vm.getGlobal("copy"), "bytes"), vm.eval("strlen($copy)")], [bytes, "255"]);
  assert.ok(vm.globals().includes("$copy"));
});

test("objects are created, read, changed, grouped and deleted", async () => {
  const { vm } = await open();
  vm.eval("function Bot::hit(%this, %damage) { return %this.health -= %damage; }");
  const team = vm.create("SimGroup", { name: "Team" });
  const bot = vm.create("ScriptObject", { name: "Ada", group: team, fields: { class: "Bot", health: 100 } });
  bot.set("ammo[2]", 7);
  assert.deepEqual([bot.call("hit", 30), bot.get("health"), vm.eval("Ada.ammo[2]")], ["70", "70", "7"]);
  assert.deepEqual(
    [bot.name, bot.className, bot.isA("SimObject"), bot.hasMethod("hit")],
    ["Ada", "ScriptObject", true, true],
  );
  assert.deepEqual(
    [vm.find("Team/Ada")?.id, bot.group?.id, team.members().map(String)],
    [bot.id, team.id, [String(bot)]],
  );
  assert.deepEqual(
    bot.fields().find(({ name }) => name === "health"),
    { name: "health", value: "70", isDynamic: true },
  );
  vm.root.add(bot);
  assert.equal(bot.group?.name, "RootGroup");
  bot.delete();
  assert.deepEqual(
    [bot.exists, vm.find("Ada"), vm.objects().some(({ id }) => id === bot.id)],
    [false, undefined, false],
  );
  failure(() => bot.get("health"), "not-found", /there is no object/);
});

test("scripts read the given files, and what they write stays in memory", async () => {
  let reads = 0;
  const files = {
    "Scripts/Main.cs": 'exec("./lazy.cs"); $score = 5; export("$score", "saved.cs");',
    "scripts/lazy.cs": { size: 8, read: () => (reads++, Buffer.from("echo(1);")) },
    "broken.cs": { size: 1, read: () => assert.fail("the disk is on fire") },
  };
  const { vm, lines } = await open({ files });
  assert.equal(reads, 0);
  vm.exec("scripts/main.cs");
  assert.deepEqual([reads, lines.filter((line) => line === "1").length], [1, 1]);
  assert.match(Buffer.from(vm.readFile("SAVED.cs") ?? []).toString(), /\$score = 5;/);
  assert.equal(vm.readFile("missing.cs"), undefined);
  failure(() => vm.exec("broken.cs"), "file", /broken.cs.*the disk is on fire/);
  failure(() => vm.writeFile("../out.cs", ""), "file", /not a path inside/);
  await assert.rejects(createInterpreter({ files: { "../up.cs": "" } }), /up.cs.*not a path inside/);

  vm.writeFile("rules.cs", "function f() { return 1; }");
  vm.exec("rules.cs");
  vm.writeFile("rules.cs", "function f() { return 2; } $score = 0;");
  vm.reload("rules.cs");
  assert.deepEqual([vm.call("f"), vm.getGlobal("score")], ["2", "5"]);
});

test("a game runs from a folder", async () => {
  const { vm, lines } = await open({ files: readFolder(fromRoot("examples/arena")) });
  vm.exec("main.cs");
  while (vm.nextEvent !== undefined && vm.quitStatus === undefined) vm.advance(vm.nextEvent);
  assert.deepEqual(lines.slice(-5, -3), ["Blue wins. Damage dealt:", "  Ada 16"]);
});

test("time passes only when the host advances it", async () => {
  const { vm, lines } = await open();
  vm.eval('schedule(100, 0, echo, "script");');
  vm.schedule(50, { call: "echo", args: ["host"] });
  assert.ok(vm.cancel(vm.schedule(60, { eval: 'echo("cancelled");' })));
  assert.deepEqual([vm.nextEvent, vm.events().map(({ delay }) => delay)], [50, [50, 100]]);
  for (let frame = 0; frame < 6; frame++) vm.advance(16.5);
  assert.deepEqual([lines, vm.time], [["host"], 99]);
  vm.advance(1);
  assert.deepEqual([lines, vm.nextEvent], [["host", "script"], undefined]);
  assert.throws(() => vm.advance(NaN), RangeError);
});

test("the date comes from the host's clock", async () => {
  const { vm } = await open({ clock: () => new Date(2004, 6, 15, 13, 30) });
  assert.equal(vm.eval("getLocalTime()"), "4 7 15 2004 13 30 00");
});

test("an error names its place, and leaves the interpreter usable", async () => {
  const diagnostics: Diagnostic[] = [];
  const { vm } = await open({ onDiagnostic: (diagnostic) => diagnostics.push(diagnostic) });
  const { location } = failure(
    () => vm.run({ source: '\necho("é" 1);', name: "a.cs" }),
    "syntax",
    /^a.cs:2: /,
  ).diagnostic;
  assert.equal(location?.sourceLine, 'echo("é" 1);');
  assert.ok([8, 9].includes(location.columns?.[0] ?? 0));
  failure(() => vm.call("missing"), "not-found", /missing/);
  vm.run({ source: "ecko(1);" });
  assert.deepEqual(
    diagnostics.map(({ kind, location }) => [kind, location?.line]),
    [["unknown-function", 1]],
  );
  assert.deepEqual([vm.check("echo(;").length, vm.check("echo(1);"), vm.eval("2 * 3")], [1, [], "6"]);
});

test("a wrong argument or option is refused, and does no harm", async () => {
  const { vm } = await open();
  for (const method of ["eval", "exec", "call", "getGlobal", "reload", "readFile", "hasFunction", "create"] as const) {
    assert.throws(() => vm[method](5 as never), TypeError, method);
  }
  await assert.rejects(createInterpreter({ limit: {} } as never), /no option `limit`/);
  await assert.rejects(
    createInterpreter({ limits: { step: 1 } as never }),
    /unknown field `step`, expected one of `steps`/,
  );
  await assert.rejects(createInterpreter({ limits: { steps: NaN } }), /`steps` must be a number/);
  await assert.rejects(createInterpreter({ limits: { memory: 2 ** 32 } }), /`memory` can be at most 1073741824/);
  assert.equal(vm.eval("1"), "1");
  vm.dispose();
  vm.dispose();
  failure(() => vm.eval("1"), "usage", /disposed of/);
});

test("a policy forbids features, functions and writes", async () => {
  const { vm } = await open({ policy: { forbid: ["loops"], withoutFunctions: ["quit"], files: "read-only" } });
  failure(() => vm.eval("while (1) {}"), "forbidden", /loop/);
  vm.eval('$a = 1; export("$a", "a.cs");');
  assert.deepEqual([vm.hasFunction("quit"), vm.readFile("a.cs")], [false, undefined]);
  vm.forbid("functions");
  failure(() => vm.eval("function f() {}"), "forbidden", /function/);
});

test("a job pauses, resumes and is aborted", async () => {
  const { vm } = await open();
  vm.start({ source: "for ($i = 0; $i < 1000; $i++)\n   $sum += $i;" });
  assert.deepEqual([vm.resume(100), vm.isPaused, vm.location?.file], [{ done: false }, true, "script.cs"]);
  failure(() => vm.start({ eval: "1" }), "usage", /paused/);
  assert.deepEqual([vm.resume(1e6).done, vm.getGlobal("sum")], [true, "499500"]);
  vm.start({ eval: "while (1) {}" });
  vm.resume(100);
  vm.abort();
  assert.equal(await vm.runAsync({ call: "mSqrt", args: [9] }), "3");
});

test("timers run during an endless loop, and can stop it", async () => {
  const { vm } = await open();
  const control = new AbortController();
  const run = vm.runAsync({ eval: "while (1) $turns++;" }, { signal: control.signal });
  setTimeout(() => control.abort(new Error("enough")), 30);
  await assert.rejects(run, /enough/);
  assert.ok(Number(vm.getGlobal("turns")) > 0 && !vm.isPaused);
});

test("an aborted run leaves the next job alone", async () => {
  const { vm } = await open();
  const first = vm.runAsync({ eval: "while (1) {}" }, { sliceMilliseconds: 0 });
  vm.abort();
  const second = vm.runAsync({ eval: "for (%i = 0; %i < 5000; %i++) {} return %i;" }, { sliceMilliseconds: 0 });
  await assert.rejects(first, (error) => error instanceof ScriptError && error.kind === "interrupted");
  assert.equal(await second, "5000");
});
