import assert from "node:assert/strict";
import { basename, dirname, resolve } from "node:path";
import { test } from "node:test";
import { isAssociated, type Language, languageOfContent, languageOfPlace } from "../src/evidence";

function assertContent(expected: Language | undefined, samples: string[]): void {
  for (const sample of samples) {
    const windows = `\uFEFF${sample.replaceAll("\n", "\r\n")}`;
    for (const text of [sample, windows]) assert.equal(languageOfContent(text), expected, text);
  }
}

/** Returns the language of the place of `/game/scripts/a.cs` on a disk that holds only `contents`. */
function place(contents: Record<string, string>): Promise<Language | undefined> {
  const texts = new Map(Object.entries(contents).map(([path, text]) => [resolve(path), text]));
  return languageOfPlace(resolve("/game/scripts/a.cs"), {
    list: (folder) => Promise.resolve([...texts.keys()].filter((path) => dirname(path) === folder).map((path) => basename(path))),
    read: (file) => Promise.resolve(texts.get(file) ?? ""),
  });
}

test("content that only TorqueScript has is TorqueScript", () => {
  assertContent("torquescript", [
    "function start()\n{\n}",
    "function Bot::",
    "// using System;\n/* public class A {} */\ndatablock ItemData(Ammo) {};",
    "singleton Material(Rock);",
    "package Cheats {",
    'exec("./a.cs");',
    'Terrain::add("hill");',
    "new SimSet(Bots) { class = Team; };",
    "%count = 1;",
    "$Pref::name = 1;",
    'if ($a$="") quit();',
    'echo("using System; \\" class A" @"b", %c);',
    "$a = 1;\npublic void HalfPasted() {}",
  ]);
});

test("content that only C# has is C#, whatever its strings hold", () => {
  assertContent("csharp", [
    "using System;",
    "global using System;",
    "// function f(%a) {}\nnamespace A;",
    "namespace $rootnamespace$ {}",
    '[assembly: AssemblyTitle("$title")]',
    "#if DEBUG\n#endif",
    "var rest = a %b;",
    'Run(@"\nfunction f(%a) {}");',
    'Run("""\nfunction f(%a) {}\n""");',
    'Run($"{Name("$a")}");',
    'class Exporter { string code = "function f(%a) {}"; }',
  ]);
});

test("content that both languages could have decides nothing", () => {
  assertContent(undefined, [
    "",
    "// $a = 1;",
    "/* never closed\nfunction f() {}",
    'Console.WriteLine("%a $b");',
    "Print(a %b, '$');",
    "Add(new Point() { X = 1, Y = 2 });",
    "$safeitemname$.Run();",
    "global::A.B.Run();",
  ]);
});

test("only the start of a file is examined", () => {
  assert.equal(languageOfContent(`${"\n".repeat(1 << 20)}$a = 1;`), undefined);
});

test("the files of a game make its folders TorqueScript", async () => {
  for (const name of ["tscript.toml", "main.tscript", "MAIN.CS.DSO", "Game.torsion"]) {
    assert.equal(await place({ [`/game/${name}`]: "", "/game/Engine.sln": "" }), "torquescript", name);
  }
  assert.equal(await place({ "/game/a.cs": "class A {}", "/game/Main.cs": "$a = 1;" }), "torquescript");
  assert.equal(await place({ "/game/scripts/a.cs": "", "/game/scripts/b.cs": "$a = 1;" }), "torquescript");
});

test("a C# project counts against, and the nearest folder decides", async () => {
  assert.equal(await place({ "/game/main.cs": "class Program {}" }), "csharp");
  assert.equal(await place({ "/game/tscript.toml": "", "/game/Game.csproj": "" }), "csharp");
  assert.equal(await place({ "/game/tscript.toml": "", "/game/scripts/a.cs.meta": "" }), "csharp");
  assert.equal(await place({ "/Launcher.csproj": "", "/game/tscript.toml": "" }), "torquescript");
  assert.equal(await place({ "/game/notes.txt": "$a = 1;", "/other/tscript.toml": "" }), undefined);
});

test("associations match a name or a whole path, ignoring case", () => {
  for (const pattern of ["*.cs", "A.CS", "*.{cs,gui}", "**/tools/*.cs", "/home/.games/**"]) {
    assert.ok(isAssociated("/home/.games/tools/a.cs", ["*.txt", pattern]), pattern);
  }
  assert.ok(!isAssociated("/home/.games/tools/a.cs", ["*.gui", "b.cs", "**/scripts/*.cs", "!*.txt"]));
});
