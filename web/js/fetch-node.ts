import { readFile } from "node:fs/promises";

/** Reads a module of the package in Node.js, whose `fetch` reads no files. */
export function fetchWasm(url: URL): Promise<Response | Uint8Array> {
  return url.protocol === "file:" ? readFile(url) : fetch(url);
}
