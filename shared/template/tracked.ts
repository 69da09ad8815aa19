import { Boxed, Struct, type Value, type ValueMap } from './value.ts';

export type Container = readonly Value[] | ValueMap;

/** Whatever a tracked container holds is tracked too. Runs share their values, so most are walked only once. */
const tracked = new WeakSet<Container | Struct>();

export function isContainer(value: Value | undefined): value is Container {
  return typeof value === 'object' && value !== null && !(value instanceof Boxed);
}

/** Whether a change to this container, or to anything in it, is counted by `Changes.toTracked`. */
export function isTracked(container: Container): boolean {
  return tracked.has(container);
}

/** Whether a value cannot change without being counted, so that its identity stands for its contents. */
export function isImmutableOrTracked(value: Value | undefined): boolean {
  return !isContainer(value) || tracked.has(value);
}

/** Getters are not read, since one may generate a random value. */
function settledFields({ fields }: Struct): Value[] {
  return Object.values(Object.getOwnPropertyDescriptors(fields)).map(({ value }) => value ?? null);
}

/** From now on, changes to the value and to all that it holds are counted. */
export function track(root: Value): void {
  const pending = [root];
  for (let value = pending.pop(); value !== undefined; value = pending.pop()) {
    if (!(isContainer(value) || value instanceof Struct) || tracked.has(value)) continue;
    tracked.add(value);
    for (const item of value instanceof Struct ? settledFields(value) : Object.values(value))
      if (typeof item === 'object') pending.push(item);
  }
}
