// Starts and stops `tscript lsp`. One server serves every folder of the window.

import * as vscode from "vscode";
import { CloseAction, ErrorAction, type ErrorHandler, LanguageClient, RevealOutputChannelOn, State } from "vscode-languageclient/node";
import { findProgram, PATH_SETTING } from "./program";

const LANGUAGE = "torquescript";
const DOCUMENTS = ["file", "untitled"].map((scheme) => ({ scheme, language: LANGUAGE }));
const RESTART = { command: "tscript.restartServer", title: "Restart" };

export class Server {
  private readonly status = vscode.languages.createLanguageStatusItem("tscript.server", LANGUAGE);
  /** The log is created with the first client, so that a C# project has no TorqueScript channel. */
  private log: vscode.OutputChannel | undefined;
  private client: LanguageClient | undefined;
  private isWanted = false;
  /** The last start or stop. Each waits for the one before, so two servers never run at once. */
  private pending = Promise.resolve();

  /** Starts the server as soon as a TorqueScript document is open or the workspace has a project file. */
  watch(): { dispose(): unknown }[] {
    this.status.name = "TorqueScript language server";
    this.showStatus("tscript serves only files on a disk");
    const onOpen = (document: vscode.TextDocument) => {
      if (vscode.languages.match(DOCUMENTS, document) > 0) this.want();
      // VS Code does not show the status item for a document that has just been switched, unless the item changes.
      if (document.languageId === LANGUAGE) this.status.selector = LANGUAGE;
    };
    vscode.workspace.textDocuments.forEach(onOpen);
    void vscode.workspace.findFiles("**/tscript.toml", undefined, 1).then(([file]) => {
      if (file?.scheme === "file") this.want();
    });
    const restartIfWanted = () => (this.isWanted ? this.restart() : undefined);
    return [
      this.status,
      vscode.workspace.onDidOpenTextDocument(onOpen),
      vscode.workspace.onDidGrantWorkspaceTrust(restartIfWanted),
      vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(PATH_SETTING) && restartIfWanted()),
      vscode.commands.registerCommand(RESTART.command, () => this.restart()),
    ];
  }

  stop(): Promise<void> {
    return this.enqueue(async () => {
      const client = this.client;
      this.client = undefined;
      // The client ends a server that does not shut down in time, and reports that in the log.
      if (client?.isRunning()) await client.dispose().catch(() => undefined);
    });
  }

  private want(): void {
    if (!this.isWanted) void this.restart();
  }

  private restart(): Promise<void> {
    this.isWanted = true;
    void this.stop();
    return this.enqueue(() => this.start());
  }

  private enqueue(step: () => Promise<void>): Promise<void> {
    this.pending = this.pending.then(step).catch((error: unknown) => void this.report(error));
    return this.pending;
  }

  private async start(): Promise<void> {
    if (!vscode.workspace.isTrusted) {
      this.showStatus("tscript starts only in a trusted workspace", { command: "workbench.trust.manage", title: "Manage Trust" });
      return;
    }
    const command = await findProgram("lsp");
    this.log ??= vscode.window.createOutputChannel("TorqueScript");
    this.client = createClient(command, this.log);
    this.client.onDidChangeState(({ newState }) => {
      const word = { [State.Starting]: "is starting", [State.Running]: "is running", [State.Stopped]: "has stopped" };
      this.showStatus(`tscript ${word[newState]}`, RESTART);
    });
    // The client tells the user about a failed start, and offers the log.
    await this.client.start().catch(() => undefined);
  }

  private showStatus(text: string, command?: vscode.Command, severity = vscode.LanguageStatusSeverity.Information): void {
    Object.assign(this.status, { text, command, severity });
  }

  private async report(error: unknown): Promise<void> {
    this.showStatus("tscript could not start", RESTART, vscode.LanguageStatusSeverity.Error);
    const message = error instanceof Error ? error.message : String(error);
    if (await vscode.window.showErrorMessage(`TorqueScript: ${message}`, "Open Settings")) {
      await vscode.commands.executeCommand("workbench.action.openSettings", PATH_SETTING);
    }
  }
}

function createClient(command: string, log: vscode.OutputChannel): LanguageClient {
  // A server that crashes is restarted a few times, but one that never came up would only fail again.
  let onCrash: ErrorHandler | undefined;
  const message = `"${command} lsp" ended while it was starting. Its output may say why.`;
  const client = new LanguageClient(
    "tscript",
    "TorqueScript",
    // By default the server would run in the first workspace folder, where its name could mean another program.
    { command, args: ["lsp"], options: { cwd: process.cwd() } },
    {
      documentSelector: DOCUMENTS,
      outputChannel: log,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: (...details) => onCrash?.error(...details) ?? { action: ErrorAction.Continue, handled: true },
        closed: () => onCrash?.closed() ?? { action: CloseAction.DoNotRestart, message },
      },
    },
  );
  client.onDidChangeState(({ newState }) => {
    if (newState === State.Running) onCrash ??= client.createDefaultErrorHandler();
  });
  return client;
}
