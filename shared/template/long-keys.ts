import { setKey } from '../base/json.ts';
import type { Value, ValueMap } from './value.ts';

/** V8 copies each key into one table, where it tells those of this length apart only by reading them, and keeps them long. */
const SHORTEST_LONG_KEY = 16 * 1024;

const deferring = new WeakSet<object>();

export function isLongKey(key: string | symbol): boolean {
  return typeof key === 'string' && key.length >= SHORTEST_LONG_KEY;
}

/** Whether listing this value's keys may be slow. */
export function hasDeferredKeys(value: object): boolean {
  return deferring.has(value);
}

/**
 * The map with these entries too. They are added only once its keys are listed or a long one is used. One argument too
 * many, as in `dict "value" .a .b "context" $`, makes a key of the whole chart as text, which is never read.
 */
export function withLongKeys(map: ValueMap, entries: [key: string, value: Value][]): ValueMap {
  const whole = (): ValueMap => {
    for (const [key, value] of entries.splice(0)) setKey(map, key, value);
    return map;
  };
  const holding = (key: string | symbol): ValueMap => (isLongKey(key) ? whole() : map);
  // An assignment needs no trap, since it goes through the last two.
  const proxy = new Proxy(map, {
    ownKeys: () => Reflect.ownKeys(whole()),
    has: (_, key) => Reflect.has(holding(key), key),
    get: (_, key) => Reflect.get(holding(key), key),
    deleteProperty: (_, key) => Reflect.deleteProperty(holding(key), key),
    getOwnPropertyDescriptor: (_, key) => Reflect.getOwnPropertyDescriptor(holding(key), key),
    defineProperty: (_, key, property) => Reflect.defineProperty(holding(key), key, property),
  });
  deferring.add(proxy);
  return proxy;
}
