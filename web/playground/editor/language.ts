// What an editor knows of TorqueScript without asking the analysis: comments, brackets and indentation.

import { indentOnInput, indentService, indentUnit } from "@codemirror/language";
import { EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";

import type { Dialect } from "../../js/types.js";
import { DEFAULT_DIALECT, type Script } from "../engines.js";

export const setDialect = StateEffect.define<Dialect>();

export const dialectField = StateField.define<Dialect>({
  create: () => DEFAULT_DIALECT,
  update: (old, { effects }) => effects.find((effect) => effect.is(setDialect))?.value ?? old,
});

export function scriptOf(state: EditorState): Script {
  return { source: state.doc.toString(), dialect: state.field(dialectField) };
}

/** Indents a line as the one before it, one level more after a `{`, and one less for a `}`. */
const indentation = indentService.of((context, position) => {
  const line = context.lineAt(position, 1);
  let before = context.lineAt(position, -1);
  while (before.from > 0 && (before.from === line.from || !before.text.trim()))
    before = context.lineAt(before.from - 1, -1);
  if (before.from === line.from) return 0;
  const levels = Number(/\{\s*$/.test(before.text)) - Number(/^\s*\}/.test(context.textAfterPos(line.from, 1)));
  return Math.max(context.lineIndent(before.from, -1) + levels * context.unit, 0);
});

export const language: Extension = [
  indentUnit.of("   "),
  indentation,
  indentOnInput(),
  EditorState.languageData.of(() => [
    {
      commentTokens: { line: "//", block: { open: "/*", close: "*/" } },
      closeBrackets: { brackets: ["(", "[", "{", '"'] },
      indentOnInput: /^\s*\}$/,
      wordChars: "%$",
    },
  ]),
];
