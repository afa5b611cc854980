// The lines of the console, as a worker sends them to the page.

import { ScriptError } from "../../js/errors.js";
import type { Diagnostic, Level } from "../../js/types.js";
import { plural, visible } from "../text.js";

/** The name under which the editor's script runs. */
export const SCRIPT_NAME = "script.cs";
export const MAX_LINES = 2000;

export interface Line {
  readonly kind: Level | "entry" | "result" | "note";
  readonly text: string;
  /** The line of the editor's script that this is about. */
  readonly line?: number;
}

const MAX_FRAMES = 6;

export function diagnosticLine({ severity, message, help, location, backtrace }: Diagnostic): Line {
  const line = location?.file === SCRIPT_NAME ? location.line : undefined;
  const calls = backtrace.filter((frame) => frame.location?.file === SCRIPT_NAME && severity === "error");
  const callers = calls.slice(0, calls.length > 1 ? MAX_FRAMES : 0);
  const text = [
    `${severity}: ${message}`,
    ...(help ? [`  help: ${help}`] : []),
    ...callers.map((frame) => `  in ${frame.function}, line ${frame.location?.line ?? 0}`),
  ];
  return { kind: severity, text: visible(text.join("\n")), line };
}

export function errorLine(error: unknown): Line {
  if (error instanceof ScriptError) return diagnosticLine(error.diagnostic);
  throw error;
}

/** Collects lines, and keeps only the newest of a flood. */
export class LineBuffer {
  #lines: Line[] = [];
  #dropped = 0;

  add(line: Line): void {
    this.#lines.push(line);
    if (this.#lines.length === 2 * MAX_LINES) this.#trim();
  }

  take(): Line[] {
    this.#trim();
    const note: Line = { kind: "note", text: `… ${plural(this.#dropped, "line")} left out` };
    const lines = this.#dropped > 0 ? [note, ...this.#lines] : this.#lines;
    [this.#lines, this.#dropped] = [[], 0];
    return lines;
  }

  #trim(): void {
    this.#dropped += this.#lines.splice(0, this.#lines.length - (MAX_LINES - 1)).length;
  }
}
