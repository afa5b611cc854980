import type { GivenFiles } from "../wasm/interpreter.js";
import { attempt, messageOf, string } from "./errors.js";
import type { Bindings } from "./loader.js";
import type { FileContent, Files, LazyFile } from "./types.js";

export function bytesOf(bindings: Bindings, content: unknown, what: string): Uint8Array {
  if (content instanceof Uint8Array) return content;
  if (typeof content === "string") return bindings.toBytes(content);
  throw new TypeError(`${what} must be a string or a Uint8Array`);
}

function isLazy(content: unknown): content is LazyFile {
  return typeof content === "object" && content !== null && "read" in content && "size" in content;
}

/** Lists files for a module, which reads their contents when it needs them. */
export function givenFiles(bindings: Bindings, files: Files = {}): GivenFiles {
  const entries = Symbol.iterator in files ? [...files] : Object.entries(files);
  const lazy = (path: string, content: FileContent): LazyFile => {
    if (isLazy(content)) return content;
    const bytes = bytesOf(bindings, content, `the file \`${path}\``);
    return { size: bytes.length, read: () => bytes };
  };
  const contents = entries.map(([path, content]) => lazy(path, content));
  const read = (number: number) => {
    try {
      return bytesOf(bindings, contents[number]?.read(), "what `read` returns");
    } catch (thrown) {
      // eslint-disable-next-line @typescript-eslint/only-throw-error -- the module reads a string
      throw messageOf(thrown);
    }
  };
  const paths = entries.map(([path]) => string(path, "a path"));
  const sizes = Float64Array.from(contents, (content) => content.size);
  return attempt(() => new bindings.GivenFiles(paths, sizes, read));
}
