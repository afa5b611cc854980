// The worker that boots a game. It alone loads the engines' tables.

import { expose } from "comlink";

import { type Game, openGame, type Report, ScriptError } from "../../js/game.js";

/** The steps for the main script, and for each batch of events. A boot that takes more is taken to hang. */
const BOOT_STEPS = 200_000_000;

/** Only workers have this, so the types of the DOM lack it. */
declare const FileReaderSync: new () => { readAsArrayBuffer(file: Blob): ArrayBuffer };

export interface DroppedGame {
  readonly name: string;
  /** The game's folder or archive among the files. */
  readonly path: string;
  readonly files: readonly (readonly [string, File])[];
}

let game: Game | undefined;

const api = {
  /** Returns the report, and the error that has ended the boot early, if any. */
  async boot({ path, files }: DroppedGame): Promise<{ report: Report; error?: string }> {
    const reader = new FileReaderSync();
    const lazy = (file: File) => ({ size: file.size, read: () => new Uint8Array(reader.readAsArrayBuffer(file)) });
    const ignore = () => undefined;
    game = await openGame({
      path,
      files: files.map(([name, file]) => [name, lazy(file)] as const),
      limits: { steps: BOOT_STEPS, memory: 512 << 20 },
      onOutput: ignore,
      onDiagnostic: ignore,
    });
    try {
      game.run();
      return { report: game.report() };
    } catch (error) {
      if (error instanceof ScriptError && error.kind !== "panic")
        return { report: game.report(), error: error.message };
      throw error;
    }
  },

  /** Returns the report again, with the stand-ins that have held up the boot. This can take many boots. */
  blame(): Report | undefined {
    game?.findBlame();
    return game?.report();
  },
};

export type GameApi = typeof api;
expose(api);
