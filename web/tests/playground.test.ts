// The playground in a real browser, as a user drives it.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { deflateSync } from "node:zlib";

import type { BrowserContextOptions, Page } from "playwright-core";

import { launch, serve } from "./browser.js";
import { exampleGame, fromRoot, zip } from "./support.js";

const [site, browser] = await Promise.all([serve(fromRoot("web/site")), launch()]);

after(async () => {
  await browser.close();
  site.close();
});

/** Runs a test in a new profile. The page must throw nothing, and ask no other server for anything. */
function inPage(
  name: string,
  steps: (page: Page, requests: string[]) => Promise<void>,
  options?: BrowserContextOptions,
) {
  test(name, async () => {
    const context = await browser.newContext(options);
    const [requests, errors] = [[] as string[], [] as string[]];
    context.setDefaultTimeout(30_000);
    context.on("request", (request) => requests.push(`${request.method()} ${request.url()}`));
    context.on("weberror", (error) => errors.push(String(error.error())));
    try {
      const page = await context.newPage();
      await page.goto(site.url);
      await shows(page, "#log", "Press Run");
      await steps(page, requests);
      assert.deepEqual(errors, []);
      assert.deepEqual(
        requests.filter((line) => !line.startsWith(`GET ${site.url}`) && !line.startsWith("GET blob:")),
        [],
      );
    } finally {
      await context.close();
    }
  });
}

async function shows(page: Page, selector: string, hasText: string | RegExp): Promise<void> {
  try {
    await page.locator(selector, { hasText }).first().waitFor();
  } catch (cause) {
    const found = await page.locator(selector).allInnerTexts();
    throw new Error(`${selector} lacks ${String(hasText)}: ${found.join("\n").slice(-1000)}`, { cause });
  }
}

const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const editor = (page: Page) => page.getByRole("textbox", { name: "Script" });

async function write(page: Page, source: string): Promise<void> {
  await editor(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(source);
  await shows(page, "#editor", source.trim().split("\n", 1).join());
}

async function run(page: Page, source: string): Promise<void> {
  await write(page, source);
  await press(page, "Run");
}

async function enter(page: Page, code: string): Promise<void> {
  await page.getByRole("textbox", { name: "Console input" }).focus();
  await page.keyboard.insertText(code);
  await page.keyboard.press("Enter");
}

async function drop(page: Page, name: string, content: Buffer | string): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    ([name, base64]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name));
      return transfer;
    },
    [name, Buffer.from(content).toString("base64")] as const,
  );
  await page.dispatchEvent("#editor .cm-content", "drop", { dataTransfer });
}

async function stillWorks(page: Page): Promise<void> {
  await run(page, "echo(6 * 7);");
  await shows(page, "#log .info", "42");
}

inPage("the console keeps its state, shows objects and has a clock", async (page) => {
  await press(page, "Run");
  await shows(page, "#log", /Hello, world!.*70 health.*1 event pending/s);
  await shows(page, "#events", /in 1.000 s.*hit/);
  await enter(page, "Ada.hit(5)");
  await shows(page, "#log", "65 health");
  await press(page, "+1 s");
  await shows(page, "#log", "40 health");
  await shows(page, "#time", "1.000 s");
  await page.locator("#objects summary", { hasText: "Ada" }).click();
  await shows(page, "#objects details[open] > div", 'health = "40"');

  await enter(page, "function twice(%x) {");
  await page.locator("#prompt .cm-line").nth(1).waitFor();
  await enter(page, "return %x * 2; }");
  await enter(page, "twice(21)");
  await shows(page, "#log .result", "42");
  await page.keyboard.press("ArrowUp");
  await shows(page, "#prompt", "twice(21)");

  await page.getByLabel("Keep state between runs").check();
  await run(page, "echo(twice(Ada.health)); schedule(200, 0, echo, played);");
  await shows(page, "#log .info", "80");
  await press(page, "Play");
  await shows(page, "#log .info", "played");
  await press(page, "Reset");
  await shows(page, "#time", "0.000 s");
});

inPage("every example runs without an error", async (page) => {
  const list = page.getByLabel("Example or draft");
  const count = await list.locator("option").count();
  assert.ok(count >= 10);
  for (let index = 0; index < count; index++) {
    await list.selectOption({ index });
    await press(page, "Reset");
    await shows(page, "#log", "new interpreter");
    await press(page, "Run");
    await page.locator("#log .info").first().waitFor();
    assert.deepEqual(await page.locator("#log :is(.error, .warning)").allInnerTexts(), []);
  }
});

inPage("the editor colours, completes, explains, checks and formats", async (page) => {
  await write(page, 'if($a=="red"){ecko(1);}\n');
  await shows(page, "#editor .token-keyword", "if");
  await shows(page, "#editor .cm-lintRange-warning", "ecko");
  await page.keyboard.type("getWordC");
  await shows(page, ".cm-tooltip-autocomplete [aria-selected]", "getWordCount");
  await page.getByRole("option", { name: "getWordCount" }).click();
  await page.keyboard.type('("a b");');
  await press(page, "Format");
  await shows(page, "#editor .cm-line", /^ {3}ecko\(1\);$/);
  await page.locator("#editor .token-function", { hasText: "getWordCount" }).hover();
  await shows(page, ".hover", /getWordCount\(.*words/s);

  await write(page, "\necho(1 2);");
  await page.locator("#editor .cm-lint-marker-error").waitFor();
  await press(page, "Format");
  await shows(page, "#notice", /cannot be formatted.*:2: /);
  await press(page, "Run");
  await press(page, "line 2");
  assert.equal(await page.evaluate(() => getSelection()?.toString()), "echo(1 2);");
});

inPage("engines are compared side by side, with their differences marked", async (page) => {
  await write(page, 'echo("same"); echo("third: ", 1 / 3);');
  await page.getByRole("tab", { name: "Compare engines" }).click();
  await shows(page, "#compare-summary", "9 engines give 2 different results");
  await shows(page, "#comparison th:nth-child(2)", /t2d.*t3d4/);
  assert.deepEqual(await page.locator("#comparison tr:last-child td").allInnerTexts(), [
    "third: 0.333333",
    "third: 0.333333333",
  ]);
  assert.deepEqual(await page.locator("#comparison mark").allInnerTexts(), ["333333333"]);
});

inPage("an endless loop, a flood and runaway scripts get messages, and the page goes on", async (page) => {
  await run(page, "$kept = 5;\nwhile (1) echo($n++);");
  await shows(page, "#status", "If this is an endless loop, press Stop");
  await press(page, "Stop");
  await shows(page, "#log .warning", /line 2: Stopped after/);
  assert.ok((await page.locator("#log > div").count()) <= 2000);
  await enter(page, "$kept");
  await shows(page, "#log .result", "5");
  await run(page, "function f() { f(); } f();");
  await shows(page, "#log .error", /limit of 20000/);
  await run(page, "$m = strrepeat(a, 1 << 20); while (1) $a[$n++] = $m @ $n;");
  await shows(page, "#log .error", /memory/);
  await run(
    page,
    "$m = strrepeat(a, 1 << 26); for ($i = 0; $i < 100; $i++) { RootGroup.a[$i] = $m; schedule(1, 0, f, $m); }",
  );
  await shows(page, "#objects", "and 50 more");
  await shows(page, "#events", "and 50 more");
  await stillWorks(page);
});

inPage("what a script prints stays text", async (page) => {
  const markup = "<img src=x onerror=alert(1)>";
  await run(
    page,
    `// ${markup}\necho("${markup}\\x02\\xe9"); new ScriptObject("${markup}") { a = "${markup}"; }; schedule(1, 0, "${markup}");`,
  );
  await shows(page, "#log .info", `${markup}\\x02\\xe9`);
  await shows(page, "#objects", markup);
  await page.getByRole("tab", { name: "Compare engines" }).click();
  await shows(page, "#comparison", markup);
  assert.equal(await page.locator("img[src=x]").count(), 0);
});

inPage("a draft survives a reload, a link, and changes to the link's script", async (page) => {
  await write(page, "// Shared é😀");
  await page.getByLabel("Engine", { exact: true }).selectOption("tge");
  await press(page, "Share");
  await page.waitForURL(/#v=1/);
  const link = page.url();
  await write(page, "// My draft");
  await page.getByLabel("Engine", { exact: true }).selectOption("t2d");
  await page.reload();
  await shows(page, "#editor", "My draft");

  await page.goto(link);
  await shows(page, "#editor", "Shared é😀");
  assert.equal(await page.getByLabel("Engine", { exact: true }).inputValue(), "tge");
  await page.reload();
  await shows(page, "#editor", "Shared é😀");
  await write(page, "// Changed");
  await page.reload();
  await shows(page, "#editor", "Changed");
  await page.getByLabel("Example or draft").selectOption({ label: "My draft" });
  await shows(page, "#editor", "My draft");
  assert.equal(await page.getByLabel("Engine", { exact: true }).inputValue(), "t2d");

  await page.goto(link.slice(0, -8));
  await shows(page, "#notice", "This link cannot be opened");
  await shows(page, "#editor", "My draft");
  await page.goto(`${site.url}#v=1&dialect=tge&code=${deflateSync(Buffer.alloc(50 << 20)).toString("base64url")}`);
  await shows(page, "#notice", "This link cannot be opened");
});

inPage("two tabs do not overwrite each other's draft", async (page) => {
  await write(page, "// Both");
  const other = await page.context().newPage();
  await other.goto(site.url);
  await shows(other, "#editor", "Both");
  await write(other, "// Second");
  await page.locator("#scripts option", { hasText: "Second" }).waitFor({ state: "attached" });
  await write(page, "// First");
  assert.deepEqual(await page.locator('optgroup[label="Your drafts"] option').allTextContents(), ["First", "Second"]);
});

inPage("a link and a draft of version 1 open", async (page) => {
  const draft = '{"version":1,"source":"// Stored","dialect":"mbg","saved":1}';
  await page.evaluate((text) => localStorage.setItem("tscript.draft.1-2", text), draft);
  await page.goto(`${site.url}?#v=1&dialect=blockland&code=eJxLTc7I1zDUtAYADEACXQ`);
  await shows(page, "#editor", "echo(1);");
  await page.getByLabel("Example or draft").selectOption({ label: "Stored" });
  assert.equal(await page.getByLabel("Engine", { exact: true }).inputValue(), "mbg");
});

inPage("a compiled script is decompiled, and a script is opened", async (page) => {
  await drop(page, "loops.cs.dso", readFileSync(fromRoot("conformance/dso/tge/control_loops.cs.dso")));
  await shows(page, "#file", /compiled by tge.*while/s);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "Download source" }).click(),
  ]);
  assert.equal(download.suggestedFilename(), "loops.cs");
  assert.equal(readFileSync(await download.path(), "utf8"), await page.locator("#file pre").textContent());
  await press(page, "Open in the editor");
  await shows(page, "#editor", "while");

  await drop(page, "old.cs", Buffer.from('\ufeffecho("café");\r\n', "utf16le"));
  await shows(page, "#editor", "café");
});

inPage("a game's zip or folder shows its report, and only then loads the engines' tables", async (page, requests) => {
  const tables = () => requests.filter((line) => /game.*\.wasm/.test(line)).length;
  await stillWorks(page);
  assert.equal(tables(), 0);
  await drop(page, "vault.zip", zip(exampleGame("vault", "vault/")));
  await page.frameLocator("#file iframe").getByText("createCanvas").first().waitFor({ state: "attached" });
  assert.equal(tables(), 1);

  await page.locator("#folder-input").setInputFiles(fromRoot("examples/arena"));
  await shows(page, "#file .bar", "arena");
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("link", { name: "JSON" }).click(),
  ]);
  assert.match(readFileSync(await download.path(), "utf8"), /scripts\/match.cs/);
});

inPage("a file that cannot be used gets a message, and the page goes on", async (page) => {
  const files: [string, Buffer | string, RegExp][] = [
    ["cut.zip", zip(exampleGame("vault")).subarray(0, 900), /cut.zip cannot be booted.*zip archive/is],
    ["photos.zip", zip({ "a.png": "\x89PNG" }), /holds no scripts/],
    ["photo.png", "\x89PNG\0", /photo.png cannot be opened.*not a script/s],
    ["photo.cs", "\x89PNG\r\n\x1a\n\0\0\0\rIHDR", /photo.cs cannot be opened.*not a script/s],
    [
      "cut.cs.dso",
      readFileSync(fromRoot("conformance/dso/tge/control_loops.cs.dso")).subarray(0, 50),
      /cut.cs.dso cannot be opened/,
    ],
    ["hangs.zip", zip({ "main.cs": "while (1) {}" }), /The boot ended early.*main.cs:1.*steps/s],
  ];
  for (const [name, content, message] of files) {
    await drop(page, name, content);
    await shows(page, "#file", message);
  }
  await stillWorks(page);
});

inPage("it works by keyboard", async (page) => {
  const reached = new Set<string>();
  for (let presses = 0; presses < 40; presses++) {
    await page.keyboard.press("Tab");
    reached.add(await page.evaluate(() => document.activeElement?.closest("[id]")?.id ?? ""));
  }
  for (const id of ["open-file", "run", "stop", "dialect", "scripts", "editor", "console-tab", "prompt", "play"]) {
    assert.ok(reached.has(id), id);
  }
  await editor(page).focus();
  await write(page, "while(1){}");
  await page.keyboard.press("Shift+Alt+F");
  await shows(page, "#editor", "while (1)");
  await page.keyboard.press("Control+Enter");
  await shows(page, "#status", "unning");
  await page.keyboard.press("Control+.");
  await shows(page, "#log", "Stopped");
  await page.getByRole("tab", { name: "Console" }).press("End");
  await shows(page, "[role=tab][aria-selected=true]:focus", "File");
});

const PHONE = { viewport: { width: 340, height: 640 }, colorScheme: "dark" } as const;

inPage(
  "it fits a phone, and follows the colour scheme",
  async (page) => {
    const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    await run(page, 'echo(strrepeat("x", 300) SPC 1 / 3);');
    await shows(page, "#log", "0.333333");
    assert.equal(await overflow(), 0);
    await page.getByRole("tab", { name: "Compare engines" }).click();
    await shows(page, "#compare-summary", "different results");
    assert.deepEqual([await overflow(), await background()], [0, "rgb(22, 24, 29)"]);
    await page.emulateMedia({ colorScheme: "light" });
    assert.equal(await background(), "rgb(255, 255, 255)");
  },
  PHONE,
);
