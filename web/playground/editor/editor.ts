// The script's editor.

import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintGutter, lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { diffLines } from "diff";

import { messageOf } from "../../js/errors.js";
import { byId } from "../dom.js";
import { DEFAULT_DIALECT, ENGINES, type Script } from "../engines.js";
import { tools } from "../workers.js";
import { colours } from "./colours.js";
import { assistance } from "./assistance.js";
import { dialectField, language, scriptOf, setDialect } from "./language.js";

export interface Listeners {
  /** The user has changed the text. */
  readonly onEdit: () => void;
  /** The user has chosen another engine. */
  readonly onDialectChosen: () => void;
  /** The editor holds another script. */
  readonly onOpened: () => void;
}

export class Editor {
  readonly #view: EditorView;
  readonly #dialects = byId("dialect", HTMLSelectElement);

  constructor(private readonly listeners: Listeners) {
    const state = this.#stateOf({ source: "", dialect: DEFAULT_DIALECT });
    this.#view = new EditorView({ parent: byId("editor", HTMLElement), state });
    this.#dialects.append(...Array.from(ENGINES, ([dialect, title]) => new Option(`${title} (${dialect})`, dialect)));
    this.#dialects.addEventListener("change", () => {
      this.#view.dispatch({ effects: setDialect.of(this.#dialects.value) });
      listeners.onDialectChosen();
    });
  }

  get script(): Script {
    return scriptOf(this.#view.state);
  }

  /** Shows another script. It gets its own history, so that Undo cannot put one script into the draft of another. */
  open(script: Script): void {
    this.#view.setState(this.#stateOf(script));
    this.#dialects.value = script.dialect;
    this.listeners.onOpened();
  }

  focus(): void {
    this.#view.focus();
  }

  goToLine(number: number): void {
    const { doc } = this.#view.state;
    const { from, to } = doc.line(Math.min(Math.max(number, 1), doc.lines));
    this.#view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    this.focus();
  }

  /** Formats the script. Only the lines that differ are replaced, so that the cursor stays where it is. */
  async format(): Promise<void> {
    const { script } = this;
    const formatted = await tools
      .call((api) => api.format(script))
      .catch((cause: unknown) => {
        throw new Error(`The script cannot be formatted. ${messageOf(cause)}`, { cause });
      });
    if (this.script.source !== script.source) return;
    const parts = diffLines(script.source, formatted, { maxEditLength: 1000 });
    let from = 0;
    const changes = parts?.flatMap(({ value, added, removed }) => {
      const change = added ? { from, insert: value } : { from, to: (from += value.length) };
      return added || removed ? [change] : [];
    });
    this.#view.dispatch({ changes: changes ?? { from: 0, to: script.source.length, insert: formatted } });
  }

  #stateOf({ source, dialect }: Script): EditorState {
    // The page handles Ctrl+Enter wherever the focus is. Tab is left to move the focus.
    const keys = [
      { key: "Mod-Enter", run: () => true },
      { key: "Tab", run: acceptCompletion },
    ];
    const extensions = [
      dialectField.init(() => dialect),
      [language, colours, assistance],
      [lineNumbers(), lintGutter(), highlightActiveLine(), highlightSpecialChars(), EditorView.lineWrapping],
      [history(), bracketMatching(), closeBrackets()],
      keymap.of([...keys, ...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
      EditorView.contentAttributes.of({ "aria-label": "Script" }),
      // The page opens a dropped file, which CodeMirror would insert as text.
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      EditorView.updateListener.of((update) => update.docChanged && this.listeners.onEdit()),
    ];
    return EditorState.create({ doc: source, extensions });
  }
}
