// `tscript-wasm/game`: boots a game without its engine. Only this module has the engines' tables.

import initialise, * as bindings from "../wasm/game.js";
import { amount } from "./errors.js";
import type { Host } from "./host.js";
import { Interpreter, openHost } from "./interpreter.js";
import { loader } from "./loader.js";
import { inSlices } from "./slices.js";
import type { Files, InterpreterOptions, SliceOptions } from "./types.js";

export * from "./shared.js";

const DEFAULT_END = 60_000;

export interface GameOptions extends InterpreterOptions {
  /** The files among which the game, its mods and its shims are. They are never changed. */
  files: Files;
  /** The game's folder, archive or main script in `files`. By default, all the files are the game. */
  path?: string;
  /** The main script, by its path in the game. By default, it is detected. */
  main?: string;
  /** Folders or archives in `files`, which override the game and earlier mods. */
  mods?: readonly string[];
  /** Scripts in `files` that run before the main script, and whose functions replace natives. */
  shims?: readonly string[];
  /** What scripts see as `$Game::argv1`, `$Game::argv2` and so on. */
  args?: readonly string[];
  /** Globs of the files that the report leaves out. */
  exclude?: readonly string[];
}

/** What a new engine must supply. */
export interface Report {
  /** The lines that `tscript port` prints. */
  readonly summary: string;
  /** What `--report` writes to a `.json` file. */
  readonly json: string;
  /** A page that needs no other file. */
  readonly html: string;
}

/** A game in an interpreter, with a stand-in for each native of its engine. */
class Game {
  readonly #host: Host;
  /** A native that is defined here replaces its stand-in, and no longer appears in the report. */
  readonly interpreter: Interpreter;

  /** @internal */
  constructor(host: Host) {
    this.#host = host;
    this.interpreter = new Interpreter(bindings, host);
  }

  #use<T>(call: (vm: bindings.Vm) => T): T {
    return this.#host.use((vm) => call(vm as bindings.Vm));
  }

  /**
   * Starts the game if it has not started, and runs its events until it quits, no event is pending, or the simulated
   * time is `end` milliseconds. If this throws, `report` still describes everything up to the error.
   */
  run(end = DEFAULT_END): void {
    amount(end, "a time");
    this.#use((vm) => vm.runGame(end, Infinity));
  }

  /** Does the same in slices. After an abort, the game stands still, and the next run continues it. */
  async runAsync(end = DEFAULT_END, options: SliceOptions = {}): Promise<void> {
    amount(end, "a time");
    await inSlices((steps) => this.#use((vm) => vm.runGame(end, steps)) || undefined, options);
  }

  /**
   * If the last run quit early or stalled, looks for the stand-ins that are to blame, which the report then names.
   * This boots the game again up to 40 times, in one go and without the natives of JavaScript.
   */
  findBlame(): void {
    this.#use((vm) => vm.findBlame());
  }

  report(): Report {
    return this.#use((vm) => {
      const report = vm.report();
      const forms = { summary: report.summary(), json: report.json(), html: report.html() };
      report.free();
      return forms;
    });
  }

  dispose(): void {
    this.interpreter.dispose();
  }
}

export type { Game };

const load = loader(initialise, () => new URL("../wasm/game_bg.wasm", import.meta.url));

/** Analyses a game and runs its shims, but does not start it. The first call loads the WebAssembly module. */
export async function openGame({ path, main, mods, shims, args, exclude, ...options }: GameOptions): Promise<Game> {
  await load(options.wasm);
  const game = JSON.stringify({ path, main, mods, shims, args, exclude });
  return new Game(
    openHost(bindings, options, (settings, host, files) => bindings.openGame(settings, game, host, files)),
  );
}
