// What the page shows of an interpreter.

import type { EventInfo, Interpreter, SimObject } from "../../js/shared.js";
import { visible } from "../text.js";

const MAX_OBJECTS = 500;
const MAX_DEPTH = 20;
const MAX_LISTED = 50;
const MAX_TEXT = 200;

/** The first items of a list, and the number of the others. */
export interface Shortened<T> {
  readonly items: readonly T[];
  readonly omitted: number;
}

export interface ObjectNode {
  readonly id: number;
  readonly className: string;
  readonly name: string;
  readonly fields: Shortened<readonly [string, string]>;
  readonly members: Shortened<ObjectNode>;
}

export interface Snapshot {
  readonly time: number;
  readonly events: Shortened<EventInfo>;
  readonly root: ObjectNode;
  readonly hasQuit: boolean;
}

/** The built-in fields that say nothing new in a tree, or that are the same on nearly every object. */
const isShown = (name: string) => /^(class|superClass|internalName)$/i.test(name);

function shortened<T, U>(all: readonly T[], convert: (item: T) => U): Shortened<U> {
  return { items: all.slice(0, MAX_LISTED).map(convert), omitted: Math.max(all.length - MAX_LISTED, 0) };
}

export function snapshot(vm: Interpreter): Snapshot {
  let room = MAX_OBJECTS;
  const node = (object: SimObject, depth: number): ObjectNode => {
    const fields = object.fields().filter(({ name, value, isDynamic }) => isDynamic || (value && isShown(name)));
    const [all, items] = [object.members(), [] as ObjectNode[]];
    // A set does not own its members, and may even hold itself, so what they hold is listed only under their group.
    const below = object.isA("SimGroup") ? depth + 1 : MAX_DEPTH;
    for (const member of depth < MAX_DEPTH ? all : []) {
      if (room-- <= 0) break;
      items.push(node(member, below));
    }
    return {
      id: object.id,
      className: object.className,
      name: visible(object.name ?? "", MAX_TEXT),
      fields: shortened(fields, ({ name, value }) => [visible(name, MAX_TEXT), visible(value, MAX_TEXT)] as const),
      members: { items, omitted: all.length - items.length },
    };
  };
  const events = shortened(vm.events(), (event) => ({ ...event, description: visible(event.description, MAX_TEXT) }));
  return { time: vm.time, events, root: node(vm.root, 0), hasQuit: vm.quitStatus !== undefined };
}
