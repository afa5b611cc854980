// Lines up the outputs of several engines.

import { diffArrays } from "diff";

/** Outputs that differ in more lines than this are compared line by line, which is quicker. */
const MAX_EDITS = 400;

/** The lines of an output that stand beside one line of the reference, and those that follow it. */
type Slots = { beside: number | undefined; after: number[] }[];

/** Returns a slot for what comes before the reference's first line, and then one for each of its lines. */
function slotsOf(reference: readonly string[], other: readonly string[]): Slots {
  const changes = diffArrays([...reference], [...other], { maxEditLength: MAX_EDITS }) ?? [
    { removed: true, added: false, count: reference.length },
    { removed: false, added: true, count: other.length },
  ];
  const slots: Slots = [{ beside: undefined, after: [] }];
  // The slots of removed lines, which the lines that replace them fill.
  let vacant: Slots = [];
  let next = 0;
  for (const { added, removed, count } of changes) {
    if (!added && !removed) vacant = [];
    for (let left = count; left > 0; left--) {
      const slot = added ? vacant.shift() : { beside: undefined, after: [] };
      if (slot && !added) slots.push(slot);
      if (slot && removed) vacant.push(slot);
      else if (slot) slot.beside = next++;
      else slots.at(-1)?.after.push(next++);
    }
  }
  return slots;
}

/** Returns rows that hold the index of a line of each output, or `undefined` where an output has a gap. */
export function align(outputs: readonly (readonly string[])[]): (number | undefined)[][] {
  const [reference = []] = outputs;
  const columns = outputs.map((output) => slotsOf(reference, output));
  const rows: (number | undefined)[][] = [];
  for (let at = 0; at <= reference.length; at++) {
    const slots = columns.map((column) => column[at]);
    if (at > 0) rows.push(slots.map((slot) => slot?.beside));
    const extra = Math.max(0, ...slots.map((slot) => slot?.after.length ?? 0));
    for (let row = 0; row < extra; row++) rows.push(slots.map((slot) => slot?.after[row]));
  }
  return rows;
}
