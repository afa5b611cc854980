// Functions, classes and globals that JavaScript implements, and their exceptions.

import assert from "node:assert/strict";
import { test } from "node:test";

import { failure, open } from "./support.js";

test("a function gets typed arguments, and is not run if they do not fit", async () => {
  const { vm, lines } = await open();
  vm.defineFunction("sum(numbers)", ["...number"], (...all) => all.reduce((a, b) => a + b, 0));
  vm.defineFunction(
    "heal(who, amount)",
    ["object", "int?"],
    (who, amount = 100) => who.set("health", amount),
    "Heals.",
  );
  vm.defineFunction("flip(vector)", ["vector"], ([x, y, z]) => [z, y, x]);
  vm.eval("new ScriptObject(Ada); heal(Ada);");
  assert.deepEqual(
    [vm.eval("sum(1, 2, 0.5)"), vm.eval("Ada.health"), vm.eval('flip("1 2 3")')],
    ["3.5", "100", "3 2 1"],
  );
  vm.run({ source: 'heal(Ada, "lots");\nheal("", 1);\nheal();\nheal(Ada, 1, 2);' });
  assert.equal(vm.eval("Ada.health"), "100");
  assert.equal(
    lines[0],
    'warning: script.cs:1: `heal(who, amount)` expected a number, but got "lots" as argument 2, and was not run',
  );
  assert.equal(lines.length, 4);
  assert.equal(vm.functions().find(({ name }) => name === "heal")?.help, "Heals.");
  failure(() => vm.defineFunction("f()", ["float" as never], () => 0), "usage", /unknown variant `float`/);
  assert.throws(() => vm.defineFunction("f()", ["int?", "int"], () => 0), /required parameters must come first/);
});

test("a native uses its interpreter, even through another", async () => {
  const [{ vm }, { vm: other }] = [await open(), await open()];
  vm.eval("function factorial(%n) { return %n < 2 ? 1 : %n * smaller(%n); }");
  vm.defineFunction("smaller(n)", ["int"], (n) => other.call("bounce", n - 1));
  other.defineFunction("bounce(n)", ["int"], (n) => vm.call("factorial", n));
  assert.equal(vm.call("factorial", 6), "720");
  vm.defineFunction("leave()", [], () => vm.dispose());
  failure(() => vm.eval("leave();"), "usage", /cannot be disposed of while it is running/);
});

test("an exception becomes a script error with its cause, and the interpreter stays usable", async () => {
  const { vm } = await open();
  const cause = new Error("out of ammo");
  vm.defineFunction("fire()", [], () => {
    throw cause;
  });
  vm.defineFunction("later()", [], () => Promise.resolve() as never);
  vm.defineFunction("overflow()", [], function overflow(): number {
    return overflow() + 1;
  });
  const source = "function shoot()\n{\n   fire();\n   $after = 1;\n}\nshoot();";
  for (let turn = 0; turn < 2000; turn++) {
    const error = failure(() => vm.run({ source }), "host", /^script.cs:3: out of ammo$/);
    assert.equal(error.cause, cause);
    assert.ok(error.diagnostic.backtrace.some((frame) => frame.function === "shoot"));
  }
  failure(() => vm.eval("later();"), "host", /cannot wait for a promise/);
  failure(() => vm.eval("overflow();"), "host", /call stack/);
  assert.deepEqual([vm.getGlobal("after"), vm.eval("1 + 1")], ["", "2"]);
});

test("a native can catch the error of a job that it runs, or pass it on", async () => {
  const { vm } = await open({ limits: { frames: 100 } });
  vm.eval("function deep() { deep(); }");
  vm.defineFunction("tryIt()", [], () => failure(() => vm.call("deep"), "limit", /100/).kind);
  vm.defineFunction("passOn()", [], () => vm.call("deep"));
  assert.equal(vm.eval("tryIt()"), "limit");
  failure(() => vm.eval("passOn();"), "limit", /100/);
});

test("a native pays for its work", async () => {
  const { vm } = await open({ limits: { steps: 10_000 } });
  vm.defineFunction("work()", [], () => vm.spend(1e6));
  failure(() => vm.eval("work();"), "limit", /steps/);
});

class Ship {
  #fuel = 10;
  cargo = [0, 0, 0];

  get fuel(): number {
    return this.#fuel;
  }

  set fuel(fuel: number) {
    if (fuel < 0) throw new RangeError("fuel cannot be negative");
    this.#fuel = fuel;
  }
}

test("a class keeps its fields and methods in JavaScript", async () => {
  const { vm, lines } = await open();
  vm.defineClass("Ship", {
    parent: "SimGroup",
    create: () => new Ship(),
    fields: { fuel: "int", cargo: { type: "int", count: 3 } },
    onAdd: (ship) => ship.data.fuel < 100,
    onRemove: (ship) => void lines.push(`gone with ${ship.data.fuel}`),
  }).method("load()", [], ({ data }) => data.cargo.reduce((a, b) => a + b));
  vm.eval("function Ship::onAdd(%this) { %this.cargo[0] += 5; } new Ship(Kestrel) { fuel = 9; cargo[2] = 3; };");
  assert.deepEqual(
    [vm.eval("Kestrel.load()"), vm.eval("Kestrel.fuel--"), vm.eval("Kestrel.getCount()")],
    ["8", "8", "0"],
  );
  assert.deepEqual((vm.find("Kestrel")?.data as Ship).cargo, [5, 0, 3]);
  assert.equal(vm.eval("return new Ship() { fuel = 500; };"), "0");
  vm.eval("Kestrel.delete();");
  assert.equal(lines.at(-1), "gone with 8");

  const own = new Ship();
  assert.equal(vm.create("Ship", { data: own }).data, own);
  vm.extendClass("SimObject").method("shout(word)", ["text"], (object, word) => `${object.className} ${word}`);
  assert.equal(vm.eval("RootGroup.shout(hi)"), "SimGroup hi");
});

test("an exception of an accessor, a constructor or an output ends the job", async () => {
  const { vm } = await open({ onOutput: (line) => assert.notEqual(line, "bad", "cannot print that") });
  vm.defineClass("Ship", { create: () => new Ship(), fields: { fuel: "int" } });
  vm.defineClass("Wreck", { create: () => assert.fail("no wrecks") });
  const error = failure(
    () => vm.run({ source: "new Ship(A);\nA.fuel = -1;\n$after = 1;" }),
    "host",
    /fuel cannot be negative/,
  );
  assert.ok(error.cause instanceof RangeError);
  assert.deepEqual([vm.getGlobal("after"), error.diagnostic.location?.line], ["", 2]);
  failure(() => vm.find("A")?.set("fuel", -1), "host", /fuel cannot be negative/);
  failure(() => vm.eval("new Wreck();"), "host", /no wrecks/);
  failure(() => vm.eval("while (1) echo(bad);"), "host", /cannot print that/);
  assert.equal(vm.eval("A.fuel"), "10");
});

test("an output cannot use the interpreter", async () => {
  const { vm } = await open({ onOutput: () => void vm.eval("1") });
  failure(() => vm.eval("echo(1);"), "host", /the interpreter is busy/);
  assert.equal(vm.eval("2"), "2");
});

test("a global is bound to the host, and a fallback answers unknown calls", async () => {
  const { vm, lines } = await open();
  let gravity = 9.5;
  vm.bindGlobal(
    "$gravity",
    "number",
    () => gravity,
    (value) => (gravity = value),
  );
  vm.eval("$gravity *= 2;");
  assert.equal(gravity, 19);
  vm.onUnknownFunction(({ name, object, args }) =>
    name === "lost" ? undefined : `${object?.name ?? ""}.${name}(${args.join()})`,
  );
  assert.deepEqual(
    [vm.eval("play(1, 2)"), vm.eval("RootGroup.spin()"), vm.eval("lost()")],
    [".play(1,2)", "RootGroup.spin()", ""],
  );
  assert.equal(lines.length, 1);
});
