const { spawnSync } = require("child_process");
const vscode = require("vscode");

function createDebugAdapterDescriptor() {
  const path = vscode.workspace.getConfiguration("tscript").get("path");
  // VS Code ends the session silently when the adapter is missing.
  if (spawnSync(path, ["--version"]).error) {
    throw new Error(`Cannot run "${path}". Put tscript on the PATH, or set tscript.path.`);
  }
  return new vscode.DebugAdapterExecutable(path, ["dap"]);
}

/** @param {vscode.ExtensionContext} context */
exports.activate = (context) => {
  const factory = { createDebugAdapterDescriptor };
  context.subscriptions.push(vscode.debug.registerDebugAdapterDescriptorFactory("tscript", factory));
};
