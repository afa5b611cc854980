// What both `tscript-wasm` and `tscript-wasm/game` export.

export { ScriptError } from "./errors.js";
export type { Interpreter, NewObject, Progress } from "./interpreter.js";
export type { Job } from "./jobs.js";
export type {
  Arguments,
  ClassDefinition,
  ClassMembers,
  Field,
  NativeClass,
  Parameter,
  Result,
  UnknownCall,
} from "./natives.js";
export type { SimObject } from "./object.js";
export type * from "./types.js";
export type { Type, Types, Value } from "./values.js";
