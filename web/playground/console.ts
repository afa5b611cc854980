// The console: its output, and the requests to its interpreter.

import { messageOf } from "../js/errors.js";
import type { Dialect } from "../js/types.js";
import { isBusy, perform, stop } from "./activity.js";
import { button, byId, element, onClick, reporting } from "./dom.js";
import { createPrompt } from "./editor/prompt.js";
import { LONG_RUN, runScript } from "./running.js";
import { showState } from "./state.js";
import { plural } from "./text.js";
import { session } from "./workers.js";
import { type Line, MAX_LINES } from "./workers/lines.js";
import type { Request } from "./workers/session.js";
import type { Snapshot } from "./workers/snapshot.js";

/** The milliseconds between two looks at a running script's output, and between two steps of a playing clock. */
const INTERVAL = 50;
/** A playing clock does not catch up with a longer pause, such as that of a hidden page. */
const MAX_STEP = 250;

export class Console {
  readonly #log = byId("log", HTMLElement);
  #player: ReturnType<typeof setInterval> | undefined;

  constructor(
    private readonly dialect: () => Dialect,
    private readonly goToLine: (line: number) => void,
  ) {
    createPrompt(
      byId("prompt", HTMLElement),
      reporting((text) => this.#enter(text)),
    );
    for (const control of document.querySelectorAll<HTMLElement>("[data-advance]")) {
      control.addEventListener(
        "click",
        reporting(() => this.#advance({ advance: Number(control.dataset.advance) })),
      );
    }
    onClick("next-event", () => this.#advance({ nextEvent: true }));
    onClick("play", () => (this.#player === undefined ? this.#play() : this.pause()));
    onClick("reset", () => this.reset());
  }

  /** Runs the editor's script, in a new interpreter unless the user wants to keep the state. */
  async run(source: string): Promise<void> {
    const state = await this.#request({ run: source }, { isFresh: !byId("keep", HTMLInputElement).checked });
    const pending = state && !state.hasQuit ? state.events.items.length + state.events.omitted : 0;
    if (pending > 0 && this.#player === undefined) {
      this.#note(`${plural(pending, "event")} pending. Advance the clock below, or press Play.`);
    } else if (!this.#log.hasChildNodes()) {
      this.#note("The script has ended, and printed nothing. Use echo() to print.");
    }
  }

  /** Starts again with a new interpreter. */
  async reset(note = "The console has a new interpreter."): Promise<void> {
    this.pause();
    if (await this.#request(undefined, { isFresh: true })) this.#note(note);
  }

  pause(): void {
    clearInterval(this.#player);
    this.#player = undefined;
    byId("play", HTMLElement).setAttribute("aria-pressed", "false");
  }

  #play(): void {
    let last = performance.now();
    byId("play", HTMLElement).setAttribute("aria-pressed", "true");
    this.#player = setInterval(() => {
      if (isBusy()) return;
      const passed = Math.floor(performance.now() - last);
      last += passed;
      void this.#request({ advance: Math.min(passed, MAX_STEP) }, { isQuiet: true });
    }, INTERVAL);
  }

  async #enter(text: string): Promise<void> {
    await this.#request({ enter: text }, { echo: text });
  }

  async #advance(request: Request): Promise<void> {
    const state = await this.#request(request, {});
    if (state?.hasQuit) this.#note("The script has called quit(), so no event runs.");
  }

  /** Makes a request, shows its output as it comes, and returns the state that it leaves. */
  async #request(
    request: Request | undefined,
    { isFresh = false, isQuiet = false, echo = "" },
  ): Promise<Snapshot | undefined> {
    const work = async (signal: AbortSignal) => {
      if (isFresh) this.#log.replaceChildren();
      if (echo) this.#print([{ kind: "entry", text: echo }]);
      let timer: ReturnType<typeof setTimeout> | undefined;
      const fetchLines = async () => this.#print(await session.call((api) => api.takeLines()));
      // The next lines are fetched only once the last are shown, so that a flood cannot pile up.
      const poll = () => {
        timer = setTimeout(
          () =>
            void fetchLines().then(
              () => timer && poll(),
              () => undefined,
            ),
          INTERVAL,
        );
      };
      poll();
      try {
        const state = await runScript(signal, (api) => {
          if (isFresh) void api.reset();
          return api.perform(this.dialect(), request);
        });
        await fetchLines();
        showState(state);
        return state;
      } catch (error) {
        session.terminate();
        this.pause();
        this.#print([{ kind: "error", text: messageOf(error) }]);
        return undefined;
      } finally {
        clearTimeout(timer);
        timer = undefined;
      }
    };
    if (isFresh) await stop();
    const status = request ? "Running…" : "Loading…";
    return perform({ status: isQuiet ? undefined : status, whenLong: request && LONG_RUN, work });
  }

  #note(text: string): void {
    this.#print([{ kind: "note", text }]);
  }

  #print(lines: readonly Line[]): void {
    if (lines.length === 0) return;
    const log = this.#log;
    const follows = lines[0]?.kind === "entry" || log.scrollHeight - log.scrollTop - log.clientHeight < 40;
    for (const { kind, text, line } of lines) {
      const place = line === undefined ? [] : [button(`line ${line}`, () => this.goToLine(line)), ": "];
      log.append(element("div", kind, ...place, text));
    }
    for (let extra = log.childElementCount - MAX_LINES; extra > 0; extra--) log.firstElementChild?.remove();
    if (follows) log.scrollTop = log.scrollHeight;
  }
}
