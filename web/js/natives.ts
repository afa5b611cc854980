// Functions, classes and globals that JavaScript implements.

import { callback, noOthers, string } from "./errors.js";
import type { Host } from "./host.js";
import { SimObject } from "./object.js";
import { fromPlain, type Plain, toPlain, type Type, type Types, type Value } from "./values.js";

/** A parameter's type. `int?` may be left out, and `...int` takes all the remaining arguments. */
export type Parameter = Type | `${Type}?` | `...${Type}`;

/** The arguments that a native with these parameters receives. */
export type Arguments<List extends readonly Parameter[]> = List extends readonly [
  infer First,
  ...infer Rest extends readonly Parameter[],
]
  ? First extends `...${infer T extends Type}`
    ? Types[T][]
    : First extends `${infer T extends Type}?`
      ? [Types[T] | undefined, ...Arguments<Rest>]
      : [Types[First & Type], ...Arguments<Rest>]
  : [];

// eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- a native need not return anything
export type Result = Value | void;

/** A field that is a property of an object's data. With a `count`, that property is an array. */
export type Field = Type | { readonly type: Type; readonly count: number };

export interface ClassMembers<Data> {
  /** Returns the data of a new object. It replaces the `create` of any base class, and cannot use the interpreter. */
  create?: () => Data;
  /** The properties of the data that scripts can read and write. Their accessors cannot use the interpreter. */
  fields?: { readonly [Name in keyof Data & string]?: Field };
  /** Runs once a new object has its fields, before the script's `onAdd`. Returning `false` refuses the object. */
  // eslint-disable-next-line @typescript-eslint/no-invalid-void-type -- a hook need not return anything
  onAdd?: (object: SimObject<Data>) => boolean | void;
  /** Runs when an object is deleted, after the script's `onRemove`. */
  onRemove?: (object: SimObject<Data>) => void;
}

export interface ClassDefinition<Data> extends ClassMembers<Data> {
  /** The default is `SimObject`. */
  parent?: string;
}

/** A call of a function or a method that does not exist. */
export interface UnknownCall {
  readonly namespace: string | undefined;
  readonly name: string;
  readonly object: SimObject | undefined;
  readonly args: readonly string[];
}

/** A class to which methods can be added. */
export class NativeClass<Data> {
  readonly #host: Host;

  /** @internal */
  constructor(
    host: Host,
    readonly name: string,
  ) {
    this.#host = host;
  }

  /** Adds or replaces a method. `signature` has the form `name(first, second)`. */
  method<const List extends readonly Parameter[]>(
    signature: string,
    parameters: List,
    body: (object: SimObject<Data>, ...args: Arguments<List>) => Result,
    help = "",
  ): this {
    const full = `${this.name}::${string(signature, "a signature")}`;
    defineNative(this.#host, "method", { signature: full, parameters, help }, body);
    return this;
  }
}

interface Prototype {
  signature: string;
  parameters: readonly Parameter[];
  help: string;
}

function splitParameters(parameters: readonly Parameter[]): { required: Type[]; optional: Type[]; rest?: Type } {
  const split: ReturnType<typeof splitParameters> = { required: [], optional: [] };
  for (const parameter of parameters) {
    const type = string(parameter, "a parameter's type").replace(/^\.\.\.|\?$/, "") as Type;
    if (split.rest || (type === parameter && split.optional.length > 0)) {
      throw new TypeError("the required parameters must come first, then the optional ones, and `...` last");
    }
    if (parameter.startsWith("...")) split.rest = type;
    else (type === parameter ? split.required : split.optional).push(type);
  }
  return split;
}

/** @internal */
export function defineNative(host: Host, kind: "function" | "method", prototype: Prototype, body: unknown): void {
  const { signature, parameters, help } = prototype;
  if (!Array.isArray(parameters)) throw new TypeError('the parameters must be an array of types, such as ["int"]');
  const split = splitParameters(parameters);
  const types = [...split.required, ...split.optional];
  const run = callback(body, "a native") as (...args: unknown[]) => unknown;
  const native = host.fallible((id: number | undefined, ...given: unknown[]) => {
    const args = given.map((value, at) => fromPlain(host, types[at] ?? split.rest, value));
    return toPlain(id === undefined ? run(...args) : run(new SimObject(host, id), ...args));
  });
  const json = JSON.stringify({ signature, help, ...split });
  host.use((vm) => vm.define(json, kind === "method", native));
}

/** @internal */
export function defineClass<Data>(
  host: Host,
  name: string,
  definition: ClassDefinition<Data>,
  kind: "new" | "extension",
): NativeClass<Data> {
  const { parent, create, fields: declared = {}, onAdd, onRemove, ...others } = definition;
  noOthers(others);
  if (kind === "extension" && parent !== undefined) noOthers({ parent });
  const fields = Object.entries(declared as Record<string, Field>).map(([name, field]) =>
    typeof field === "string" ? { name, type: field, count: 1, isArray: false } : { ...field, name, isArray: true },
  );
  type Slots = Record<string | number, unknown>;
  /** Returns where an element of a field is kept: an object and a key. */
  const place = (data: Slots, field: number, index: number): [Slots, string | number] => {
    const { name = "", isArray } = fields[field] ?? {};
    return isArray ? [data[name] as Slots, index] : [data, name];
  };
  const hook = (body: ((object: SimObject<Data>) => unknown) | undefined) =>
    body && host.fallible((id: number) => body(new SimObject(host, id)));
  const members = {
    create: create && host.fallible(create),
    onAdd: hook(onAdd),
    onRemove: hook(onRemove),
    get: (data: Slots, field: number, index: number) =>
      host.infallible(() => {
        const [holder, key] = place(data, field, index);
        return toPlain(holder[key]);
      }, ""),
    set: (data: Slots, field: number, index: number, value: unknown) =>
      host.infallible(() => {
        const [holder, key] = place(data, field, index);
        holder[key] = fromPlain(host, fields[field]?.type, value);
      }, undefined),
  };
  const json = JSON.stringify({ name, parent, isExtension: kind === "extension", fields });
  host.use((vm) => vm.defineClass(json, members));
  return new NativeClass(host, name);
}

/** @internal */
export function bindGlobal(host: Host, name: string, type: Type, get: () => Value, set: (value: never) => void): void {
  const read = (): Plain => host.infallible(() => toPlain(get()), "");
  const write = (value: unknown) => host.infallible(() => set(fromPlain(host, type, value) as never), undefined);
  const json = JSON.stringify(string(type, "a type"));
  host.use((vm) => vm.bindGlobal(name, json, read, write));
}

/** @internal */
export function onUnknownFunction(host: Host, fallback: (call: UnknownCall) => Value): void {
  const native = host.fallible((namespace: string | undefined, name: string, id?: number, ...args: string[]) => {
    const result = fallback({ namespace, name, object: id === undefined ? id : new SimObject(host, id), args });
    return result === undefined ? result : toPlain(result);
  });
  host.use((vm) => vm.onUnknownFunction(native));
}
