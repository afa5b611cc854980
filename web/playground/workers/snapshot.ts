// What the page shows of an interpreter, as `src/snapshot.rs` describes it.

/** The first items of a list, and the number of the others. */
export interface Shortened<T> {
  readonly items: readonly T[];
  readonly omitted: number;
}

export interface ObjectNode {
  readonly id: number;
  readonly className: string;
  readonly name: string;
  readonly fields: Shortened<readonly [name: string, value: string]>;
  readonly members: Shortened<ObjectNode>;
}

export interface Snapshot {
  readonly time: number;
  readonly events: Shortened<readonly [delay: number, description: string]>;
  readonly root: ObjectNode;
  readonly hasQuit: boolean;
}
