// Takes the files that the user drops or picks.

import { byId, onClick, reporting } from "./dom.js";

/** Files by their paths, which start with the name of a folder if they came in one. */
export type Dropped = [string, File][];

async function filesIn(entry: FileSystemEntry): Promise<Dropped> {
  if (entry.isFile) {
    const file = await new Promise<File>((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject));
    return [[entry.fullPath.slice(1), file]];
  }
  // A game's scripts never see a hidden folder, and `.git` can hold more files than the game.
  if (entry.name.startsWith(".")) return [];
  const [reader, found] = [(entry as FileSystemDirectoryEntry).createReader(), [] as Dropped[]];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return found.flat();
    found.push(...(await Promise.all(batch.map(filesIn))));
  }
}

async function filesOf({ items }: DataTransfer): Promise<Dropped> {
  // The items can be read only while their event is being handled.
  const pending = Array.from(items, (item): Promise<Dropped> => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesIn(entry) : Promise.resolve(file ? [[file.name, file]] : []);
  });
  return (await Promise.all(pending)).flat();
}

export function setUpDropping(open: (files: Dropped) => Promise<void>): void {
  for (const kind of ["file", "folder"]) {
    const input = byId(`${kind}-input`, HTMLInputElement);
    onClick(`open-${kind}`, () => input.click());
    const take = () => {
      const files = Array.from(input.files ?? [], (file): Dropped[0] => [file.webkitRelativePath || file.name, file]);
      input.value = "";
      return open(files);
    };
    input.addEventListener("change", reporting(take));
  }

  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files") ?? false;
  const showTarget = (isShown: boolean) => document.body.classList.toggle("dragging", isShown);
  addEventListener("dragover", (event) => {
    if (showTarget(hasFiles(event))) event.preventDefault();
  });
  addEventListener("dragleave", (event) => event.relatedTarget ?? showTarget(false));
  const drop = async (event: DragEvent) => {
    showTarget(false);
    if (!event.dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    await open(await filesOf(event.dataTransfer));
  };
  addEventListener("drop", reporting(drop));
}
