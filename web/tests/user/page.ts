import { openGame } from "tscript-wasm/game";

function show(id: string, text: string): void {
  document.getElementById(id)?.append(text);
}

const found = import.meta.glob<string>("./arena/**/*", { query: "?raw", import: "default", eager: true });
const lines: string[] = [];
const game = await openGame({ files: found, path: "arena", onOutput: (line) => lines.push(line) });
await game.runAsync(600_000);
show("game", [...lines, game.report().summary].join("\n"));

const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
worker.addEventListener("message", ({ data }) => show("deep", JSON.stringify(data)));
worker.addEventListener("error", ({ message }) => show("deep", message));
