// Opens what the user has dropped: a script, a compiled script or a game.

import { messageOf } from "../js/errors.js";
import type { Report } from "../js/game.js";
import { perform, setStatus, stop } from "./activity.js";
import { Terminated } from "./background.js";
import { button, byId, element, notify } from "./dom.js";
import type { Dropped } from "./dropping.js";
import { MAX_SOURCE_BYTES, type Script } from "./engines.js";
import { revealTab } from "./tabs.js";
import { plural } from "./text.js";
import { game, tools } from "./workers.js";
import type { DroppedGame } from "./workers/game.js";

const ARCHIVE = /\.(zip|vl2)$/i;
const COMPILED = /\.(dso|edso)$/i;
const MAX_COMPILED_BYTES = 64 << 20;

/** Puts a script into the editor. */
type Edit = (name: string, script: Partial<Script>) => void;

/** The addresses of the shown file's downloads, which keep their content in memory. */
let addresses: string[] = [];

function addressOf(content: BlobPart, type: string): string {
  const address = URL.createObjectURL(new Blob([content], { type }));
  addresses.push(address);
  return address;
}

function download(label: string, name: string, href: string): HTMLElement {
  return Object.assign(element("a", "button", label), { href, download: name });
}

function show(content: () => HTMLElement[]): void {
  addresses.forEach((address) => URL.revokeObjectURL(address));
  addresses = [];
  byId("file", HTMLElement).replaceChildren(...content());
}

function showMessage(title: string, text: string): void {
  const message = element("div", "empty", element("h2", "", title), element("p", "", text));
  show(() => [Object.assign(message, { role: "alert" })]);
  revealTab("file");
}

function showReport(name: string, report: Report, error: string | undefined): void {
  show(() => {
    const page = addressOf(report.html, "text/html;charset=utf-8");
    const downloads = [
      download("Download report", `${name}-report.html`, page),
      download("JSON", `${name}-report.json`, addressOf(report.json, "application/json")),
    ];
    const frame = Object.assign(element("iframe", ""), { title: `Porting report of ${name}` });
    // The report's own script runs, but in an origin that cannot reach this page or its drafts.
    frame.sandbox.add("allow-scripts");
    frame.src = page;
    const early = error
      ? [element("div", "bar error", `The boot ended early, so the report is partial. ${error}`)]
      : [];
    return [element("div", "bar", element("b", "", name), ...downloads), ...early, frame];
  });
}

async function bootGame(dropped: DroppedGame, signal: AbortSignal): Promise<void> {
  const { name } = dropped;
  let isShown = false;
  showMessage(`Booting ${name}…`, "Its scripts run against stand-ins for the engine.");
  signal.addEventListener("abort", () => game.terminate());
  try {
    const { report, error } = await game.call((api) => api.boot(dropped));
    showReport(name, report, error);
    isShown = true;
    setStatus("Looking for what held the boot up…");
    const blamed = await game.call((api) => api.blame());
    if (blamed && blamed.json !== report.json) showReport(name, blamed, error);
  } catch (error) {
    if (!(error instanceof Terminated)) showMessage(`${name} cannot be booted`, messageOf(error));
    else if (!isShown) showMessage(`The boot of ${name} was stopped`, "Drop the game again to start over.");
  } finally {
    game.terminate();
  }
}

function checkSize(file: File, limit: number): void {
  if (file.size > limit) throw new Error(`It is larger than the limit of ${limit >> 20} MB.`);
}

async function decompile(file: File, edit: Edit): Promise<void> {
  checkSize(file, MAX_COMPILED_BYTES);
  const compiled = new Uint8Array(await file.arrayBuffer());
  const { script, bytes } = await tools.call((api) => api.decompile(compiled));
  const name = file.name.replace(COMPILED, "");
  const title = `${file.name}: ${plural(script.source.split("\n").length - 1, "line")}, compiled by ${script.dialect}`;
  show(() => [
    element(
      "div",
      "bar",
      element("b", "", title),
      button("Open in the editor", () => edit(name, script)),
      download("Download source", name, addressOf(bytes, "application/octet-stream")),
    ),
    Object.assign(element("pre", "", script.source), { tabIndex: 0 }),
  ]);
  revealTab("file");
}

async function openScript(file: File, edit: Edit): Promise<void> {
  const start = new Uint8Array(await file.slice(0, MAX_SOURCE_BYTES).arrayBuffer());
  const source = await tools.call((api) => api.decode(file.name, start));
  if (source === undefined) {
    throw new Error(
      "It is not a script. Drop a script (such as a .cs), a compiled script (.dso), or a game's folder or zip.",
    );
  }
  checkSize(file, MAX_SOURCE_BYTES);
  edit(file.name, /\.tscript$/i.test(file.name) ? { source, dialect: "t3d4" } : { source });
}

/** Returns the game that the files are, unless they are one file that is no archive. */
function gameOf(files: Dropped): DroppedGame | undefined {
  const [top = "", ...others] = new Set(files.map(([path]) => path.split("/", 1).join()));
  if (others.length > 0) return { name: "game", path: "", files };
  return files[0]?.[0] !== top || ARCHIVE.test(top) ? { name: top, path: top, files } : undefined;
}

export async function openDropped(files: Dropped, edit: Edit): Promise<void> {
  notify();
  const file = files[0]?.[1];
  if (!file) throw new Error("That folder is empty.");
  const dropped = gameOf(files);
  if (dropped) {
    await stop();
    return perform({ status: "Booting…", work: (signal) => bootGame(dropped, signal) });
  }
  try {
    await (COMPILED.test(file.name) ? decompile : openScript)(file, edit);
  } catch (error) {
    showMessage(`${file.name} cannot be opened`, messageOf(error));
  }
}
