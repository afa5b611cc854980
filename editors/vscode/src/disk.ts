// The files on the disk, as evidence of a language. A file that cannot be read is simply no evidence.

import { createReadStream } from "node:fs";
import { readdir } from "node:fs/promises";
import { text } from "node:stream/consumers";
import { EXAMINED_LENGTH, type Files } from "./evidence";

export const disk: Files = {
  list: (folder) => readdir(folder).catch(() => []),
  read: (file) => text(createReadStream(file, { end: EXAMINED_LENGTH })).catch(() => ""),
};
