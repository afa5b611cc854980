// Booting games against the stand-ins.

import assert from "node:assert/strict";
import { test } from "node:test";

import { type GameOptions, openGame } from "tscript-wasm/game";
import { readFolder } from "tscript-wasm/node";

import { exampleGame, failure, fromRoot, zip } from "./support.js";

async function open(options: GameOptions) {
  const lines: string[] = [];
  return { game: await openGame({ onOutput: (line) => lines.push(line), ...options }), lines };
}

test("a game boots alike from a folder, from a zip and in slices", async () => {
  const { game } = await open({ files: readFolder(fromRoot("examples/vault")) });
  game.run();
  const { summary, json, html } = game.report();
  assert.match(summary, /Scripts {2}6 run, 1 never reached/);
  assert.match(html, /^<!doctype html>/i);
  assert.match(JSON.stringify(JSON.parse(json)), /"createCanvas"/);

  const { game: packed } = await open({ path: "v.zip", files: { "v.zip": zip(exampleGame("vault", "Vault/game/")) } });
  await packed.runAsync(undefined, { sliceMilliseconds: 0 });
  const withoutRoot = (text: string) => text.replace(/ Game .*/, "");
  assert.equal(withoutRoot(packed.report().summary), withoutRoot(summary));
});

test("natives, mods, shims and arguments reach the game", async () => {
  const files = {
    "game/main.cs":
      'echo($Game::argv1, setNetPort(80), getDesktopResolution()); exec("a.cs"); new Player(P); export("$a", "out.cs");',
    "game/a.cs": "$a = 1;",
    "mod/a.cs": "$a = 2;",
    "shim.cs": 'function getDesktopResolution() { return "big"; }',
  };
  const { game, lines } = await open({
    files,
    path: "game",
    mods: ["mod"],
    shims: ["shim.cs"],
    args: ["-x"],
    dialect: "t3d3",
  });
  const vm = game.interpreter;
  vm.defineFunction("setNetPort(port)", ["int"], (port) => (vm.setGlobal("$port", port), port + 1));
  vm.extendClass("Player").method("jump()", [], () => "jumped");
  game.run();
  assert.deepEqual([lines[0], vm.getGlobal("port")], ["-x81big", "80"]);
  assert.match(Buffer.from(vm.readFile("out.cs") ?? []).toString(), /\$a = 2;/);
  assert.doesNotMatch(game.report().summary, /setNetPort/);
});

test("a boot that fails still has a report, and one that quits has its blame", async () => {
  const { game } = await open({ files: { "main.cs": "new GuiControl(); while (1) {}" }, limits: { steps: 100_000 } });
  failure(() => game.run(), "limit", /^main.cs:1: /);
  assert.match(game.report().json, /GuiControl/);

  const { game: quitter } = await open({ files: { "main.cs": "if (!hasLicence()) quit(); else new GuiControl();" } });
  quitter.run();
  const before = quitter.report().summary;
  quitter.findBlame();
  assert.notEqual(quitter.report().summary, before);
});

test("an endless boot can be aborted", async () => {
  const { game } = await open({ files: { "main.cs": "while (1) $turns++;" } });
  await assert.rejects(game.runAsync(1000, { signal: AbortSignal.timeout(30) }), { name: "TimeoutError" });
  assert.ok(Number(game.interpreter.getGlobal("turns")) > 0);
});

test("what is no game is refused with its cause", async () => {
  const whole = zip(exampleGame("vault"));
  await assert.rejects(
    openGame({ path: "a.zip", files: { "a.zip": whole.subarray(0, 900) } }),
    /cannot use `a.zip`: .*[Zz]ip/,
  );
  await assert.rejects(openGame({ files: { "readme.txt": "hello" } }), /it holds no scripts/);
  await assert.rejects(openGame({ path: "lost", files: { "main.cs": "" } }), /cannot use `lost`/);
  const huge = { size: 2 ** 31, read: () => assert.fail("it was read") };
  await assert.rejects(openGame({ path: "a.zip", files: { "a.zip": huge } }), /512 MB/);
});

test("deep trees and deep callbacks in a game end without a trap", async () => {
  const main = `
    %top = %group = new GuiControl();
    for (%i = 0; %i < 3000; %i++) { %inner = new GuiControl(); %group.add(%inner); %group = %inner; }
    new GuiCanvas(Canvas); Canvas.setContent(%top); %top.resize(0, 0, 5, 5); %top.save("deep.gui"); TamlWrite(%top, "deep.taml");`;
  const { game } = await open({ files: { "main.cs": main }, dialect: "t3d4" });
  game.run();
  assert.match(game.report().summary, /Objects {2}30\d\d/);
  const again =
    "function Dialog::onWake() { Canvas.pushDialog(new GuiControl() { class = Dialog; }); } Dialog::onWake();";
  failure(() => game.interpreter.eval(again), "limit", /deeper than the limit of 32/);
  game.dispose();
});
