import type * as vscode from "vscode";
import { CsFiles } from "./cs-files";
import { registerDebugger } from "./debugger";
import { Server } from "./server";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  server = new Server();
  context.subscriptions.push(...server.watch(), ...new CsFiles(context.workspaceState).watch(), ...registerDebugger());
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
