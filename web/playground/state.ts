// Shows the console's clock, objects and events.

import { byId, element, setEnabled } from "./dom.js";
import { visible } from "./text.js";
import type { ObjectNode, Shortened, Snapshot } from "./workers/snapshot.js";

const seconds = (milliseconds: number) => `${(milliseconds / 1000).toFixed(3)} s`;

function listed<T>({ items, omitted }: Shortened<T>, show: (item: T) => HTMLElement): HTMLElement[] {
  const more = omitted > 0 ? [element("div", "note", `… and ${omitted.toLocaleString("en")} more`)] : [];
  return [...items.map(show), ...more];
}

/** Whether the user has opened or closed each object, by its path of ids. */
const chosen = new Map<string, boolean>();

function objectTree(object: ObjectNode, above: string): HTMLElement {
  const { id, className, name, fields, members } = object;
  const path = `${above}/${id}`;
  const title = [
    element("span", "token-class", className),
    name && ` ${visible(name)}`,
    element("span", "note", ` ${id}`),
  ];
  const content = [
    ...listed(fields, ([field, value]) =>
      element("div", "", `${visible(field)} = `, element("span", "token-string", `"${visible(value)}"`)),
    ),
    ...listed(members, (member) => objectTree(member, path)),
  ];
  if (content.length === 0) return element("div", "", ...title);
  const summary = element("summary", "", ...title);
  const details = element("details", "", summary, ...content);
  summary.dataset.path = path;
  details.open = chosen.get(path) ?? (above === "" || members.items.length > 0);
  summary.addEventListener("click", () => chosen.set(path, !details.open));
  return details;
}

let shownTree = "";

export function showState({ time, events, root }: Snapshot): void {
  byId("time", HTMLElement).textContent = seconds(time);
  setEnabled(byId("next-event", HTMLElement), events.items.length > 0);
  const rows = listed(events, ([delay, description]) =>
    element("div", "", element("span", "note", `in ${seconds(delay)} `), visible(description)),
  );
  byId("events", HTMLElement).replaceChildren(...(rows.length > 0 ? rows : [element("span", "note", "none")]));

  // While the clock plays, a tree that is rebuilt under the pointer or the focus could not be used.
  const [tree, objects] = [JSON.stringify(root), byId("objects", HTMLElement)];
  if (tree === shownTree) return;
  shownTree = tree;
  const focused = document.activeElement instanceof HTMLElement ? document.activeElement.dataset.path : undefined;
  objects.replaceChildren(objectTree(root, ""));
  if (focused) objects.querySelector<HTMLElement>(`[data-path="${focused}"]`)?.focus();
}
