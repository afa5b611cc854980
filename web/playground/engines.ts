import type { Dialect } from "../js/types.js";

export const DEFAULT_DIALECT = "t3d3";

/** What each dialect is known for, in the order of the engines' age. */
export const ENGINES: ReadonlyMap<Dialect, string> = new Map([
  ["tge", "Tribes 2, TGE 1.0"],
  ["mbg", "Marble Blast Gold"],
  ["tge14", "TGE 1.3 to 1.5, Marble Blast Ultra"],
  ["blockland", "Blockland"],
  ["tgb", "Torque Game Builder"],
  ["t2d", "Torque2D"],
  ["t3d3", "Torque3D 1 to 3"],
  ["t3d4", "Torque3D 4.0"],
  ["t3d4-dev", "Torque3D 4, development"],
]);

/** A script, and the engine that runs it. */
export interface Script {
  readonly source: string;
  readonly dialect: Dialect;
}

/** The longest script that a link or a file may put into the editor. */
export const MAX_SOURCE_BYTES = 2 << 20;
