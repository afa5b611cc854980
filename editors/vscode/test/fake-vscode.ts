// The part of VS Code's API that the tested modules use. run.tsconfig.json puts it in the place of `vscode`.

type Listener<T> = (event: T) => unknown;

function event<T>() {
  const listeners: Listener<T>[] = [];
  const fire = (value: T) => Promise.all(listeners.map((listener) => listener(value)));
  return Object.assign((listener: Listener<T>) => listeners.push(listener), { fire, listeners });
}

export interface Document {
  uri: { scheme: string; path: string; fsPath: string; toString(): string };
  languageId: string;
  getText(): string;
}

export const settings = new Map<string, unknown>();

export const workspace = {
  textDocuments: [] as Document[],
  onDidOpenTextDocument: event<Document>(),
  onDidSaveTextDocument: event<Document>(),
  onDidChangeConfiguration: event<{ affectsConfiguration(key: string): boolean }>(),
  getConfiguration: () => settings,
};

export const window = {
  activeTextEditor: undefined as { document: Document } | undefined,
  onDidChangeActiveTextEditor: event<{ document: Document }>(),
};

export const languages = {
  async setTextDocumentLanguage(document: Document, language: string): Promise<void> {
    document.languageId = language;
    await workspace.onDidOpenTextDocument.fire(document);
  },
};

/** Forgets the documents, the settings and the listeners. */
export function reset(): void {
  const { textDocuments, onDidOpenTextDocument, onDidSaveTextDocument, onDidChangeConfiguration } = workspace;
  const events = [onDidOpenTextDocument, onDidSaveTextDocument, onDidChangeConfiguration, window.onDidChangeActiveTextEditor];
  for (const list of [textDocuments, ...events.map(({ listeners }) => listeners)]) list.length = 0;
  settings.clear();
}
