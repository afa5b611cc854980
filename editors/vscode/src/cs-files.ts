// Switches `.cs` documents from C# to TorqueScript. The manifest cannot claim `.cs`, or it would claim real C# too.

import * as vscode from "vscode";
import { disk } from "./disk";
import { isAssociated, isCsFile, languageOfContent, languageOfPlace } from "./evidence";

const SETTING = "tscript.claimCsFiles";
const ASSOCIATIONS = "files.associations";

/** The schemes whose paths are paths on the disk. `git` is the old side of a comparison. */
const DISK_SCHEMES = ["file", "git"];

export class CsFiles {
  /** The documents that have been reported as opened. VS Code reports a change of language as a second opening. */
  private readonly opened = new WeakSet<vscode.TextDocument>();
  /** The documents that are TorqueScript because they were switched here. */
  private readonly claimed = new WeakSet<vscode.TextDocument>();
  /** The documents whose next change of language was asked for here. */
  private readonly switching = new WeakSet<vscode.TextDocument>();

  /** `state` remembers the files for which the user picked C#, since they look like any other after a restart. */
  constructor(private readonly state: vscode.Memento) {}

  /** Examines the open documents, and from then on each one that is opened, shown or saved. */
  watch(): vscode.Disposable[] {
    const listeners = [
      vscode.workspace.onDidOpenTextDocument((document) => this.onOpen(document)),
      vscode.workspace.onDidSaveTextDocument((document) => this.claim(document)),
      vscode.window.onDidChangeActiveTextEditor((editor) => editor && this.claim(editor.document)),
      vscode.workspace.onDidChangeConfiguration(async (change) => {
        if (!change.affectsConfiguration(SETTING) && !change.affectsConfiguration(ASSOCIATIONS)) return;
        await Promise.all(vscode.workspace.textDocuments.flatMap((each) => [this.claim(each), this.release(each)]));
      }),
    ];
    for (const document of vscode.workspace.textDocuments) void this.onOpen(document);
    return listeners;
  }

  private async onOpen(document: vscode.TextDocument): Promise<void> {
    if (!isCsFile(document.uri.path)) return;
    if (!this.opened.has(document)) {
      this.opened.add(document);
      return this.claim(document);
    }
    if (this.switching.delete(document)) return;
    this.claimed.delete(document);
    // A user picks the language of the active editor only. VS Code itself resets others when associations change.
    if (document === vscode.window.activeTextEditor?.document && !hasAssociation(document)) {
      await this.state.update(pickKey(document), document.languageId === "csharp" ? true : undefined);
    }
  }

  private async claim(document: vscode.TextDocument): Promise<void> {
    // The document may be closed or given another language while folders are read.
    if (this.isClaimable(document) && (await isTorqueScript(document)) && this.isClaimable(document)) {
      this.claimed.add(document);
      await this.switchTo("torquescript", document);
    }
  }

  private async release(document: vscode.TextDocument): Promise<void> {
    if (this.claimed.has(document) && !(await isTorqueScript(document)) && this.claimed.delete(document)) {
      await this.switchTo("csharp", document);
    }
  }

  private isClaimable(document: vscode.TextDocument): boolean {
    const isOpenAsCsharp = document.languageId === "csharp" && !document.isClosed && !this.switching.has(document);
    return isOpenAsCsharp && isCsFile(document.uri.path) && !hasAssociation(document) && !this.state.get(pickKey(document));
  }

  private async switchTo(language: string, document: vscode.TextDocument): Promise<void> {
    this.switching.add(document);
    try {
      await vscode.languages.setTextDocumentLanguage(document, language);
    } catch (error) {
      // VS Code opens a file for a moment to preview or search it, and may have closed it already.
      if (!document.isClosed) throw error;
    } finally {
      this.switching.delete(document);
    }
  }
}

function pickKey(document: vscode.TextDocument): string {
  return `pickedCsharp:${document.uri.toString()}`;
}

function hasAssociation({ uri }: vscode.TextDocument): boolean {
  const associations = vscode.workspace.getConfiguration().get<Record<string, string>>(ASSOCIATIONS);
  return isAssociated(uri.path, Object.keys(associations ?? {}));
}

async function isTorqueScript(document: vscode.TextDocument): Promise<boolean> {
  const { uri } = document;
  const setting = vscode.workspace.getConfiguration(undefined, uri).get<string>(SETTING);
  if (setting === "always" || setting === "never") return setting === "always";
  const byContent = languageOfContent(document.getText());
  if (byContent !== undefined) return byContent === "torquescript";
  return DISK_SCHEMES.includes(uri.scheme) && (await languageOfPlace(uri.fsPath, disk)) === "torquescript";
}
