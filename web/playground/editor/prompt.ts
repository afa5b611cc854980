// The console's prompt, which completes the names of the running interpreter.

import { acceptCompletion, autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, insertNewlineAndIndent } from "@codemirror/commands";
import { EditorView, keymap, placeholder } from "@codemirror/view";

import { session } from "../workers.js";
import { colours } from "./colours.js";
import { dialectField, language } from "./language.js";

async function completions(context: CompletionContext) {
  if (!context.explicit && !context.matchBefore(/[A-Za-z_]\w*|[%$]\w*|[\w)\]]\.|::/)) return null;
  const [typed, names] = await session.call((api) => api.complete(context.state.sliceDoc(0, context.pos)));
  const options = names.map((name) => ({ label: name.replace(/\($/, ""), apply: name }));
  return { from: context.pos - typed, options };
}

export function createPrompt(parent: HTMLElement, submit: (text: string) => void): void {
  const entries: string[] = [];
  /** The entry that is shown, and what was being typed before the first was recalled. */
  let [shown, unfinished] = [0, ""];
  /** Entries are submitted in order, though each waits to hear whether it is complete. */
  let submitted = Promise.resolve();

  const show = (view: EditorView, text: string) => {
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert: text },
      selection: { anchor: text.length },
    });
  };

  const enter = (view: EditorView) => {
    const text = view.state.doc.toString();
    if (!text.trim()) return true;
    show(view, "");
    submitted = submitted.then(async () => {
      // An empty last line submits the entry as it is, so that there is a way out of one that never becomes complete.
      const wantsMore =
        !/\n\s*$/.test(text) && (await session.call((api) => api.isIncomplete(text)).catch(() => false));
      if (wantsMore) return show(view, `${text}\n${view.state.doc.toString()}`);
      if (entries.at(-1) !== text) entries.push(text);
      shown = entries.length;
      submit(text);
    });
    return true;
  };

  const recall = (step: -1 | 1) => (view: EditorView) => {
    const { doc, selection } = view.state;
    const isAtEdge = doc.lineAt(selection.main.head).number === (step < 0 ? 1 : doc.lines);
    if (!isAtEdge || shown + step < 0 || shown + step > entries.length) return false;
    if (shown === entries.length) unfinished = doc.toString();
    shown += step;
    show(view, entries[shown] ?? unfinished);
    return true;
  };

  const keys = [
    { key: "Enter", run: enter, shift: insertNewlineAndIndent },
    { key: "Mod-Enter", run: () => true },
    { key: "ArrowUp", run: recall(-1) },
    { key: "ArrowDown", run: recall(1) },
    { key: "Tab", run: acceptCompletion },
  ];
  const extensions = [
    [dialectField, language, colours, history(), EditorView.lineWrapping],
    // Nothing is selected at first, so that Enter submits what was typed.
    autocompletion({ override: [completions], selectOnOpen: false, icons: false }),
    keymap.of([...keys, ...defaultKeymap, ...historyKeymap]),
    placeholder("Type an expression or a statement"),
    EditorView.contentAttributes.of({ "aria-label": "Console input" }),
    EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
  ];
  new EditorView({ parent, extensions });
}
