// Starts `tscript dap`, and supplies the configurations that need no launch.json.

import * as vscode from "vscode";
import { findProgram } from "./program";

const TYPE = "tscript";

export function registerDebugger(): vscode.Disposable[] {
  return [
    vscode.debug.registerDebugAdapterDescriptorFactory(TYPE, {
      // VS Code would end the session silently if the adapter were missing.
      createDebugAdapterDescriptor: async () => new vscode.DebugAdapterExecutable(await findProgram("dap"), ["dap"]),
    }),
    vscode.debug.registerDebugConfigurationProvider(TYPE, {
      // Without a launch.json, F5 passes a configuration that holds at most `noDebug`.
      resolveDebugConfiguration: (_folder, given) => (given.request ? given : { ...given, ...launchScript(activeUri()) }),
    }),
    vscode.debug.registerDebugConfigurationProvider(
      TYPE,
      { provideDebugConfigurations: (folder) => (folder ? [launch("This game", { game: folder.uri.fsPath })] : []) },
      vscode.DebugConfigurationProviderTriggerKind.Dynamic,
    ),
    vscode.commands.registerCommand("tscript.runFile", (uri?: vscode.Uri) => start(uri, { noDebug: true })),
    vscode.commands.registerCommand("tscript.debugFile", (uri?: vscode.Uri) => start(uri, { noDebug: false })),
  ];
}

function activeUri(): vscode.Uri | undefined {
  return vscode.window.activeTextEditor?.document.uri;
}

function launch(name: string, target: { program: string } | { game: string }): vscode.DebugConfiguration {
  return { type: TYPE, request: "launch", name, internalConsoleOptions: "openOnSessionStart", ...target };
}

function launchScript(uri: vscode.Uri | undefined): vscode.DebugConfiguration {
  if (uri === undefined) throw new Error("Open the script that you want to run.");
  if (uri.scheme !== "file") throw new Error("Save the script as a file before you run it.");
  return launch("This script", { program: uri.fsPath });
}

function start(uri = activeUri(), options: vscode.DebugSessionOptions): Thenable<boolean> {
  return vscode.debug.startDebugging(uri && vscode.workspace.getWorkspaceFolder(uri), launchScript(uri), options);
}
