// The user's scripts, in the browser's local storage. Each has its own key, so that saving one cannot harm another.
// `docs/playground.md` has the format.

import { ENGINES, type Script } from "./engines.js";

const PREFIX = "tscript.draft.";
/** The key of what was open last: a draft's id or an example's. */
const LAST = "tscript.last";
const VERSION = 1;

export interface Draft extends Script {
  readonly id: string;
  readonly saved: number;
}

/** Reads the storage, which a browser may refuse. Saving then fails too, and the user hears of that. */
function read<T>(get: () => T): T | undefined {
  try {
    return get();
  } catch {
    return undefined;
  }
}

export function loadDraft(id: string): Draft | undefined {
  const stored = read(() => JSON.parse(localStorage.getItem(PREFIX + id) ?? "") as Partial<Record<string, unknown>>);
  const { version, source, dialect, saved } = stored ?? {};
  const isValid = version === VERSION && typeof source === "string" && typeof dialect === "string";
  return isValid && ENGINES.has(dialect) ? { id, source, dialect, saved: Number(saved) } : undefined;
}

/** Returns every draft, the newest first. */
export function allDrafts(): Draft[] {
  const keys = (read(() => Object.keys(localStorage)) ?? []).filter((key) => key.startsWith(PREFIX));
  return keys.flatMap((key) => loadDraft(key.slice(PREFIX.length)) ?? []).sort((a, b) => b.saved - a.saved);
}

/** Saves a script over the draft that it was. If it was none, or another tab has changed that one, it gets a new id. */
export function saveDraft({ source, dialect }: Script, was: Draft | undefined): Draft {
  const isOwn = was && (loadDraft(was.id) ?? was).source === was.source;
  const id = isOwn ? was.id : crypto.getRandomValues(new Uint32Array(2)).join("-");
  const saved = Date.now();
  localStorage.setItem(PREFIX + id, JSON.stringify({ version: VERSION, source, dialect, saved }));
  return { id, source, dialect, saved };
}

export function deleteDraft(id: string): void {
  localStorage.removeItem(PREFIX + id);
}

/** Returns what this tab had open, or in a new tab what any had open last. */
export function lastOpened(): string | undefined {
  return read(() => sessionStorage.getItem(LAST) ?? localStorage.getItem(LAST)) ?? undefined;
}

export function rememberOpened(id: string): void {
  read(() => [sessionStorage, localStorage].forEach((storage) => storage.setItem(LAST, id)));
}
