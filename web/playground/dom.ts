// Building the page. Text only ever becomes a text node, so nothing that a script prints is read as HTML.

import { messageOf } from "../js/errors.js";

export function byId<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page lacks #${id}`);
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const created = document.createElement(tag);
  if (className) created.className = className;
  created.append(...children);
  return created;
}

export function button(label: string, action: () => void): HTMLButtonElement {
  const created = element("button", "", label);
  created.addEventListener("click", action);
  return created;
}

/** Disables a button without taking the keyboard's focus away from it. */
export function setEnabled(control: HTMLElement, isEnabled: boolean): void {
  control.setAttribute("aria-disabled", String(!isEnabled));
}

/** Shows a message above the page's content, or else hides the last one. */
export function notify(message?: string): void {
  byId("notice", HTMLElement).hidden = message === undefined;
  byId("notice-text", HTMLElement).textContent = message ?? "";
}

/** Returns a listener that shows why its action has failed. */
export function reporting<A extends unknown[]>(action: (...args: A) => Promise<unknown>): (...args: A) => void {
  return (...args) => void action(...args).catch((error: unknown) => notify(messageOf(error)));
}

export function onClick(id: string, action: () => unknown): void {
  byId(id, HTMLElement).addEventListener(
    "click",
    reporting(async () => await action()),
  );
}
