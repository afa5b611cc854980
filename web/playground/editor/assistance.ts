// Diagnostics, completion and hover, which the analysis supplies.

import { autocompletion, type CompletionContext, type CompletionResult } from "@codemirror/autocomplete";
import { type Diagnostic, linter } from "@codemirror/lint";
import type { Extension } from "@codemirror/state";
import { type EditorView, hoverTooltip, type Tooltip } from "@codemirror/view";

import type { Category, Problem } from "../../js/tools.js";
import { element } from "../dom.js";
import { tools } from "../workers.js";
import { dialectField, scriptOf } from "./language.js";

const MAX_PROBLEMS = 200;

/** CodeMirror's icon for each category whose name is not that of an icon. */
const ICONS: Partial<Record<Category, string>> = {
  parameter: "variable",
  local: "variable",
  global: "variable",
  field: "property",
  object: "constant",
  datablock: "constant",
  package: "namespace",
};

async function diagnostics(view: EditorView): Promise<Diagnostic[]> {
  const { state } = view;
  const convert = ({ range: [from, to], severity, lint, message, help, fixes }: Problem): Diagnostic => ({
    from,
    to,
    severity,
    source: lint ?? undefined,
    message: help ? `${message}\n${help}` : message,
    actions: fixes.map(({ title, edits }) => ({
      name: title,
      apply() {
        const changes = edits.map(({ range: [from, to], text }) => ({ from, to, insert: text }));
        if (view.state.doc === state.doc) view.dispatch({ changes });
      },
    })),
  });
  return (await tools.call((api) => api.check(scriptOf(state)))).slice(0, MAX_PROBLEMS).map(convert);
}

async function completions(context: CompletionContext): Promise<CompletionResult | null> {
  if (!context.explicit && !context.matchBefore(/[A-Za-z_]\w*|[%$]\w*|[\w)\]]\.|::|->/)) return null;
  const { range, candidates } = await tools.call((api) => api.complete(scriptOf(context.state), context.pos));
  const options = candidates.map(({ name, text, category, detail, docs }) => ({
    label: name,
    apply: text,
    type: ICONS[category] ?? category,
    info: detail || docs ? () => explanation([detail], [docs]) : undefined,
  }));
  return { from: range[0], to: range[1], options, filter: false };
}

function explanation(code: readonly string[], text: readonly string[]): HTMLElement {
  return element("div", "hover", element("pre", "", code.join("\n")), ...text.map((part) => element("p", "", part)));
}

async function hover(view: EditorView, position: number): Promise<Tooltip | null> {
  const found = await tools.call((api) => api.hover(scriptOf(view.state), position));
  return (
    found && { pos: found.range[0], end: found.range[1], create: () => ({ dom: explanation(found.code, found.text) }) }
  );
}

export const assistance: Extension = [
  linter(diagnostics, {
    delay: 400,
    needsRefresh: ({ startState, state }) => startState.field(dialectField) !== state.field(dialectField),
  }),
  autocompletion({ override: [completions] }),
  hoverTooltip(hover),
];
