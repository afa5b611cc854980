// Colours from the analysis. Until it has answered, the old colours move with the text.

import { type Extension, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin, type ViewUpdate } from "@codemirror/view";

import { tools } from "../workers.js";
import { scriptOf } from "./language.js";

const setColours = StateEffect.define<DecorationSet>();

const field = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(old, { effects, changes }) {
    for (const effect of effects) if (effect.is(setColours)) return effect.value;
    return old.map(changes);
  },
  provide: (own) => EditorView.decorations.from(own),
});

class Colourer {
  #isAsking = false;
  #isDestroyed = false;

  constructor(private readonly view: EditorView) {
    this.#refresh();
  }

  update({ docChanged }: ViewUpdate): void {
    if (docChanged) this.#refresh();
  }

  destroy(): void {
    this.#isDestroyed = true;
  }

  /** Asks one question at a time, so that typing cannot pile them up. */
  #refresh(): void {
    if (this.#isAsking) return;
    this.#isAsking = true;
    const { state } = this.view;
    // A script without colours can still be edited, and Run says what is wrong with the tools.
    const answer = tools.call((api) => api.highlight(scriptOf(state))).catch(() => []);
    void answer.then((highlights) => {
      this.#isAsking = false;
      if (this.#isDestroyed) return;
      if (state.doc !== this.view.state.doc) return this.#refresh();
      const marks = highlights.map(({ range, category }) =>
        Decoration.mark({ class: `token-${category}` }).range(...range),
      );
      this.view.dispatch({ effects: setColours.of(Decoration.set(marks)) });
    });
  }
}

export const colours: Extension = [field, ViewPlugin.fromClass(Colourer)];
