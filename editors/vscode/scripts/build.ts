// Bundles the extension, and gathers the licences that its package must carry.

import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";

/** Returns the name and the licence of the library in `folder`. */
function notice(folder: string): string {
  const file = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
  if (file === undefined) throw new Error(`${folder} is bundled, but has no licence file`);
  return `${folder.replace(/.*node_modules\//, "")}\n\n${readFileSync(join(folder, file), "utf8").trim()}\n`;
}

const { metafile } = buildSync({
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  bundle: true,
  minify: true,
  metafile: true,
  external: ["vscode"],
  platform: "node",
  // The oldest VS Code that package.json accepts has this Node.js.
  target: "node16",
});

const libraries = Object.keys(metafile.inputs).flatMap((file) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
const notices = new Set([...new Set(libraries)].map(notice));
writeFileSync("dist/third-party-licenses.txt", [...notices].sort().join("\n-----\n\n"));
copyFileSync("../../LICENSE", "LICENSE");
