// One script's output in every engine, side by side.

import { diffWordsWithSpace } from "diff";

import type { Dialect } from "../js/types.js";
import { perform } from "./activity.js";
import { align } from "./alignment.js";
import { byId, element } from "./dom.js";
import { ENGINES, type Script } from "./engines.js";
import { LONG_RUN, runScript } from "./running.js";
import { plural } from "./text.js";
import type { Line } from "./workers/lines.js";

/** The engines that print the same. */
interface Column {
  readonly dialects: Dialect[];
  readonly lines: readonly Line[];
}

const textOf = ({ line, text }: Line) => (line === undefined ? text : `line ${line}: ${text}`);

function cell(line: Line | undefined, reference: Line | undefined): HTMLElement {
  const [text, expected] = [line && textOf(line), reference && textOf(reference)];
  if (text === expected) return element("td", line?.kind ?? "", text ?? "");
  if (text === undefined) return element("td", "differs note", "(no line)");
  const parts = diffWordsWithSpace(expected ?? "", text, { maxEditLength: 50 }) ?? [
    { value: text, added: true, removed: false },
  ];
  const shown = parts.filter((part) => !part.removed);
  const content = shown.map(({ value, added }) => (added ? element("mark", "", value) : value));
  return element("td", `differs ${line?.kind ?? ""}`, ...content);
}

function heading({ dialects }: Column): HTMLElement {
  const names = dialects.map((dialect) =>
    Object.assign(element("span", "", `${dialect} `), { title: ENGINES.get(dialect) }),
  );
  return Object.assign(element("th", "", ...names), { scope: "col" });
}

function table(columns: readonly Column[]): HTMLElement {
  const rows = align(columns.map(({ lines }) => lines.map(textOf))).map((indices) => {
    const lines = indices.map((index, column) => (index === undefined ? undefined : columns[column]?.lines[index]));
    return element("tr", "", ...lines.map((line) => cell(line, lines[0])));
  });
  return element(
    "table",
    "",
    element("thead", "", element("tr", "", ...columns.map(heading))),
    element("tbody", "", ...rows),
  );
}

function summary(columns: readonly Column[], chosen: Dialect): string {
  if (columns.length > 1) {
    return `${ENGINES.size} engines give ${plural(columns.length, "different result")}. What differs from ${chosen} is marked.`;
  }
  return `All ${ENGINES.size} engines print ${columns[0]?.lines.length ? "the same" : "nothing"}.`;
}

/** Runs a script in every engine. The script's own engine comes first, and the others are compared with it. */
export async function compare({ source, dialect: chosen }: Script): Promise<void> {
  const [output, status] = [byId("comparison", HTMLElement), byId("compare-summary", HTMLElement)];
  const work = async (signal: AbortSignal) => {
    output.replaceChildren();
    status.textContent = "";
    const columns = new Map<string, Column>();
    for (const dialect of new Set([chosen, ...ENGINES.keys()])) {
      const lines = await runScript(signal, (api) => api.trial(dialect, source));
      if (!lines || signal.aborted) return void (status.textContent = "The comparison was stopped.");
      const key = JSON.stringify(lines);
      columns.set(key, { lines, dialects: [...(columns.get(key)?.dialects ?? []), dialect] });
    }
    output.replaceChildren(table([...columns.values()]));
    status.textContent = summary([...columns.values()], chosen);
  };
  await perform({ status: "Comparing…", whenLong: LONG_RUN, work });
}
