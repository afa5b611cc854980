// Counts how the .cs files in each given folder would be recognised, and lists those of the rarer language.

import { readdir, readFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { disk } from "../src/disk";
import { isCsFile, languageOfContent, languageOfPlace } from "../src/evidence";

async function measure(folder: string): Promise<void> {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const files = { torquescript: [] as string[], csharp: [] as string[] };
  let byPlace = 0;
  for (const entry of entries.filter((entry) => entry.isFile() && isCsFile(entry.name))) {
    const file = join(entry.parentPath, entry.name);
    const byContent = languageOfContent(await readFile(file, "utf8"));
    const language = byContent ?? (await languageOfPlace(file, disk));
    if (byContent === undefined && language === "torquescript") byPlace++;
    files[language ?? "csharp"].push(file);
  }
  const { torquescript, csharp } = files;
  console.log(`${folder}: ${torquescript.length} TorqueScript (${byPlace} by their folder), ${csharp.length} C#`);
  for (const file of torquescript.length < csharp.length ? torquescript : csharp) console.log(`  ${file}`);
}

async function main(): Promise<void> {
  // npm runs a script in its package's folder, and names the user's folder in INIT_CWD.
  for (const folder of process.argv.slice(2)) await measure(resolve(process.env.INIT_CWD ?? "", folder));
}

void main();
