// Finds the tscript program, and says what is wrong if it cannot serve.

import { execFile, type ExecFileException } from "node:child_process";
import { homedir } from "node:os";
import { promisify } from "node:util";
import * as vscode from "vscode";

export const PATH_SETTING = "tscript.path";

const TIMEOUT_MS = 20_000;
const ROLES = { lsp: "language server", dap: "debugger" };

/** Returns the path of a tscript that has `subcommand`, or throws an error that tells the user what to do. */
export async function findProgram(subcommand: keyof typeof ROLES): Promise<string> {
  const setting = vscode.workspace.getConfiguration().get<string>(PATH_SETTING)?.trim() || "tscript";
  const path = setting.replace(/^~(?=[\\/])/, homedir);
  const run = (...args: string[]) => promisify(execFile)(path, args, { timeout: TIMEOUT_MS });

  const { stdout } = await run("--version").catch((error: unknown) => {
    throw new Error(`Cannot run "${path}": ${cause(error)}. Put tscript on the PATH, or set ${PATH_SETTING}.`);
  });
  const version = /^tscript \S+/m.exec(stdout)?.[0];
  if (version === undefined) throw new Error(`"${path}" is not tscript. Set ${PATH_SETTING} to the tscript program.`);
  await run(subcommand, "--help").catch(() => {
    throw new Error(`"${path}" (${version}) is too old: it has no ${ROLES[subcommand]}. Update it, or set ${PATH_SETTING}.`);
  });
  return path;
}

function cause(error: unknown): string {
  const { code, killed, message } = error as ExecFileException;
  if (killed) return "it does not answer";
  if (code === "ENOENT") return "it was not found";
  if (code === "EACCES") return "it is not an executable file";
  return message.trim();
}
