// The values that cross between JavaScript and scripts.

import type { Host } from "./host.js";
import { SimObject } from "./object.js";

/**
 * What can be passed to a script. `true` is 1, `false` is 0, `null` and `undefined` are empty text, an array of
 * numbers is a vector, and an object is its id.
 */
export type Value = string | number | bigint | boolean | null | undefined | Uint8Array | readonly number[] | SimObject;

/** The types in which JavaScript can read a script's value. */
export interface Types {
  /** Anything. A byte that is not valid UTF-8 is the character U+F700 plus that byte, so that no byte is lost. */
  text: string;
  /** Anything. */
  bytes: Uint8Array;
  /** Text that starts with a number, as a 32-bit integer. Empty text is 0. */
  int: number;
  /** Text that starts with a number. Empty text is 0. */
  number: number;
  /** `true`, `false` or a number. */
  bool: boolean;
  /** Up to three numbers. Those that are missing are 0. */
  vector: [number, number, number];
  /** The id, name or path of an object. */
  object: SimObject;
}

export type Type = keyof Types;

/** The values that a module takes. */
export type Plain = string | number | Uint8Array | readonly number[];

export function toPlain(value: unknown): Plain {
  if (typeof value === "string" || typeof value === "number" || value instanceof Uint8Array) return value;
  if (typeof value === "boolean") return Number(value);
  if (typeof value === "bigint") return value.toString();
  if (value === undefined || value === null) return "";
  if (value instanceof SimObject) return value.id;
  if (Array.isArray(value) && value.every((item) => typeof item === "number")) return value;
  if (value instanceof Promise) throw new TypeError("a script cannot wait for a promise");
  throw new TypeError(
    `a script cannot take ${Array.isArray(value) ? "an array of anything but numbers" : `this ${typeof value}`}`,
  );
}

/** Completes the conversion of a value that a module has read as `type`. @internal */
export function fromPlain(host: Host, type: Type | undefined, value: unknown): unknown {
  return type === "object" && typeof value === "number" ? new SimObject(host, value) : value;
}
