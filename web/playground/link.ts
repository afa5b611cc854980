// A link that carries a script. The script is in the fragment, which a browser sends to no server.
// `docs/playground.md` has the format.

import { ENGINES, MAX_SOURCE_BYTES, type Script } from "./engines.js";

const VERSION = "1";

async function transform(
  bytes: Uint8Array<ArrayBuffer>,
  stream: CompressionStream | DecompressionStream,
): Promise<Uint8Array> {
  let length = 0;
  const limit = new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, control) {
      length += chunk.length;
      if (length > MAX_SOURCE_BYTES) control.error(new RangeError("the script is too long"));
      else control.enqueue(chunk);
    },
  });
  const output = new Blob([bytes]).stream().pipeThrough(stream).pipeThrough(limit);
  return new Uint8Array(await new Response(output).arrayBuffer());
}

export async function toFragment({ source, dialect }: Script): Promise<string> {
  const bytes = new TextEncoder().encode(source);
  if (bytes.length > MAX_SOURCE_BYTES) throw new Error("This script is too long for a link.");
  const packed = await transform(bytes, new CompressionStream("deflate"));
  const base64 = btoa(Array.from(packed, (byte) => String.fromCharCode(byte)).join(""));
  const code = base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
  return `#${new URLSearchParams({ v: VERSION, dialect, code }).toString()}`;
}

/** Returns the script of a link, or `undefined` if the fragment is about something else. */
export async function fromFragment(fragment: string): Promise<Script | undefined> {
  const parts = new URLSearchParams(fragment.slice(1));
  const [version, dialect, code] = [parts.get("v"), parts.get("dialect") ?? "", parts.get("code")];
  if (code === null) return undefined;
  if (version !== VERSION || !ENGINES.has(dialect)) {
    throw new Error("This link cannot be opened. It is damaged, or was made by a later version of the playground.");
  }
  try {
    const packed = Uint8Array.from(atob(code.replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
    return { dialect, source: new TextDecoder().decode(await transform(packed, new DecompressionStream("deflate"))) };
  } catch (cause) {
    throw new Error("This link cannot be opened. It is damaged, or was cut off when it was copied.", { cause });
  }
}
