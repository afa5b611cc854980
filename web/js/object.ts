import { string } from "./errors.js";
import type { Host } from "./host.js";
import type { FieldInfo } from "./types.js";
import { toPlain, type Value } from "./values.js";

/**
 * A handle to an object of an interpreter. Ids are never reused, so compare handles by their `id`. Once the object is
 * deleted, every member but `id` and `exists` throws.
 */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- a native class knows its data
export class SimObject<Data = unknown> {
  readonly #host: Host;

  /** @internal */
  constructor(
    host: Host,
    readonly id: number,
  ) {
    this.#host = host;
  }

  get exists(): boolean {
    return this.#host.use((vm) => vm.exists(this.id));
  }

  get name(): string | undefined {
    return this.#host.use((vm) => vm.name(this.id));
  }

  get className(): string {
    return this.#host.use((vm) => vm.className(this.id));
  }

  /** What the `create` of the object's class has returned. It is `undefined` for any other object. */
  get data(): Data {
    return this.#host.use((vm) => vm.data(this.id) as Data);
  }

  get group(): SimObject | undefined {
    const id = this.#host.use((vm) => vm.group(this.id));
    return id === undefined ? undefined : new SimObject(this.#host, id);
  }

  /** Returns the members of a set or a group. Any other object has none. */
  members(): SimObject[] {
    return objectsOf(
      this.#host,
      this.#host.use((vm) => vm.members(this.id)),
    );
  }

  add(member: SimObject): void {
    const { id } = member;
    this.#host.use((vm) => vm.add(this.id, id));
  }

  /** Returns whether the object's class is this one, or derives from it. */
  isA(className: string): boolean {
    string(className, "a class");
    return this.#host.use((vm) => vm.isA(this.id, className));
  }

  /** Reads a field, such as `health` or `ammo[2]`. */
  get(field: string): string {
    string(field, "a field");
    return this.#host.use((vm) => vm.field(this.id, field));
  }

  set(field: string, value: Value): void {
    const [name, plain] = [string(field, "a field"), toPlain(value)];
    this.#host.use((vm) => vm.setField(this.id, name, plain));
  }

  fields(): FieldInfo[] {
    const rows = this.#host.use((vm): unknown => vm.fields(this.id)) as [string, string, boolean][];
    return rows.map(([name, value, isDynamic]) => ({ name, value, isDynamic }));
  }

  hasMethod(method: string): boolean {
    string(method, "a method");
    return this.#host.use((vm) => vm.hasMethod(this.id, method));
  }

  call(method: string, ...args: Value[]): string {
    const [name, plain] = [string(method, "a method"), args.map(toPlain)];
    return this.#host.use((vm) => vm.run(vm.callJob(this.id, name, plain)));
  }

  delete(): void {
    this.#host.use((vm) => vm.delete(this.id));
  }

  /** Returns the id, so that the object can be written into code. */
  toString(): string {
    return String(this.id);
  }
}

/** @internal */
export function objectsOf(host: Host, ids: Uint32Array): SimObject[] {
  return Array.from(ids, (id) => new SimObject(host, id));
}
