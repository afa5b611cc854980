// Which script the editor holds. An example, a link or a file is only shown: changing it starts a new draft.

import { messageOf } from "../js/errors.js";
import { byId, element, notify, onClick } from "./dom.js";
import { allDrafts, deleteDraft, type Draft, lastOpened, loadDraft, rememberOpened, saveDraft } from "./drafts.js";
import type { Editor } from "./editor/editor.js";
import { EXAMPLES } from "./examples.js";

import type { Script } from "./engines.js";

const MAX_TITLE = 60;

function titleOf(source: string): string {
  return /[^\s/].*/.exec(source)?.[0].slice(0, MAX_TITLE) ?? "Empty";
}

function group(label: string, scripts: readonly { id: string; source: string }[]): HTMLElement[] {
  const options = scripts.map(({ id, source }) => new Option(titleOf(source), id));
  return scripts.length > 0 ? [Object.assign(element("optgroup", "", ...options), { label })] : [];
}

export class Documents {
  readonly #list = byId("scripts", HTMLSelectElement);
  /** The draft in the editor, as it was last saved. */
  #draft: Draft | undefined;
  /** What the list calls a script that is neither a draft nor an example. */
  #visitor: string | undefined;
  #id = "";
  #isUnsaved = false;

  constructor(private readonly editor: Editor) {
    this.#list.addEventListener("change", () => this.#open(this.#list.value));
    addEventListener("storage", () => this.#showList());
    addEventListener("beforeunload", (event) => this.#isUnsaved && event.preventDefault());
    onClick("new", () => {
      this.visit("New script", { ...editor.script, source: "" });
      editor.focus();
    });
    onClick("delete", () => this.#delete());
  }

  /** Opens what was open last, or else the first example. */
  restore(): void {
    this.#open(lastOpened() ?? "");
  }

  /** Shows a script without saving it. */
  visit(title: string, script: Script): void {
    if (!this.#mayLeave()) return;
    forgetLink();
    [this.#draft, this.#visitor, this.#id] = [undefined, title, ""];
    this.editor.open(script);
    this.#showList();
  }

  /** Saves the editor's script, which the user has changed. */
  save(): void {
    try {
      this.#draft = saveDraft(this.editor.script, this.#draft);
    } catch (error) {
      if (!this.#isUnsaved) notify(`This browser cannot save the draft, so copy it or use Share. ${messageOf(error)}`);
      this.#isUnsaved = true;
      return;
    }
    [this.#visitor, this.#id, this.#isUnsaved] = [undefined, this.#draft.id, false];
    forgetLink();
    rememberOpened(this.#id);
    this.#showList();
  }

  /** Saves the choice of engine with a draft. Trying an example in another engine makes no draft. */
  saveDialect(): void {
    if (this.#draft) this.save();
  }

  #open(id: string): void {
    if (!this.#mayLeave()) return;
    const draft = loadDraft(id);
    const shown = draft ?? EXAMPLES.find((example) => example.id === id) ?? EXAMPLES[0];
    if (!shown) return;
    [this.#draft, this.#visitor, this.#id] = [draft, undefined, shown.id];
    forgetLink();
    rememberOpened(shown.id);
    this.editor.open({ ...this.editor.script, ...shown });
    this.#showList();
  }

  #mayLeave(): boolean {
    this.#isUnsaved &&= !confirm("Your changes could not be saved. Discard them?");
    if (this.#isUnsaved) this.#showList();
    return !this.#isUnsaved;
  }

  #delete(): void {
    if (!this.#draft || !confirm(`Delete the draft "${titleOf(this.#draft.source)}"?`)) return;
    deleteDraft(this.#draft.id);
    this.#open(allDrafts()[0]?.id ?? "");
    this.#list.focus();
  }

  #showList(): void {
    const visitor =
      this.#visitor === undefined ? [] : [Object.assign(new Option(this.#visitor, ""), { disabled: true })];
    this.#list.replaceChildren(...visitor, ...group("Your drafts", allDrafts()), ...group("Examples", EXAMPLES));
    this.#list.value = this.#id;
    byId("delete", HTMLElement).hidden = !this.#draft;
  }
}

function forgetLink(): void {
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
}
