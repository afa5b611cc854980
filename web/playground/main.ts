// Connects the parts of the page.

import { stop } from "./activity.js";
import { compare } from "./compare.js";
import { Console } from "./console.js";
import { Documents } from "./documents.js";
import { notify, onClick, reporting } from "./dom.js";
import { setUpDropping } from "./dropping.js";
import { Editor } from "./editor/editor.js";
import { ENGINES } from "./engines.js";
import { fromFragment, toFragment } from "./link.js";
import { openDropped } from "./opening.js";
import { isShown, revealTab, setUpTabs } from "./tabs.js";

const editor = new Editor({
  onEdit: () => documents.save(),
  onDialectChosen() {
    documents.saveDialect();
    followEditor();
  },
  onOpened: followEditor,
});
const documents = new Documents(editor);
const terminal = new Console(
  () => editor.script.dialect,
  (line) => editor.goToLine(line),
);

let consoleDialect: string | undefined;

/** Gives the console an interpreter of the editor's engine, unless it has one. */
function followEditor(): void {
  const { dialect } = editor.script;
  if (consoleDialect === dialect) return;
  consoleDialect = dialect;
  void terminal.reset(`The engine is ${ENGINES.get(dialect) ?? dialect}. Press Run, or type below.`);
}

async function compareEngines(): Promise<void> {
  await stop();
  await compare(editor.script);
}

async function run(): Promise<void> {
  notify();
  if (isShown("compare")) return compareEngines();
  revealTab("console");
  await terminal.run(editor.script.source);
}

async function stopAll(): Promise<void> {
  terminal.pause();
  await stop();
}

async function format(): Promise<void> {
  notify();
  await editor.format();
}

async function share(): Promise<void> {
  history.replaceState(null, "", await toFragment(editor.script));
  try {
    await navigator.clipboard.writeText(location.href);
    notify("The link is copied. It holds the script itself, which no server stores.");
  } catch {
    notify("Copy the link from the address bar. It holds the script itself, which no server stores.");
  }
}

/** Shows the script of the page's link, if it has one. A stranger's script never runs by itself. */
async function openLink(fragment: string): Promise<void> {
  const linked = await fromFragment(fragment);
  const { source, dialect } = editor.script;
  if (!linked || (linked.source === source && linked.dialect === dialect)) return;
  documents.visit("Script from a link", linked);
  history.replaceState(null, "", fragment);
}

function shortcut({ key, code, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): (() => Promise<void>) | undefined {
  if (ctrlKey || metaKey) return key === "Enter" ? run : key === "." ? stopAll : undefined;
  return altKey && shiftKey && code === "KeyF" ? format : undefined;
}

onClick("run", run);
onClick("stop", stopAll);
onClick("format", format);
onClick("share", share);
onClick("compare-again", compareEngines);
onClick("notice-close", () => notify());
setUpTabs((tab) => tab === "compare" && reporting(compareEngines)());
setUpDropping((files) => openDropped(files, (name, script) => documents.visit(name, { ...editor.script, ...script })));
addEventListener("keydown", (event) => {
  const action = shortcut(event);
  if (!action) return;
  event.preventDefault();
  reporting(action)();
});
addEventListener("hashchange", () => reporting(openLink)(location.hash));

const fragment = location.hash;
documents.restore();
reporting(openLink)(fragment);
