import { getKey, setKey } from '../../base/json.ts';
import { type Budget, deeper, ELEMENT_BYTES } from '../budget.ts';
import { Failure } from '../failure.ts';
import { fn, variadic } from '../function.ts';
import { isLongKey, withLongKeys } from '../long-keys.ts';
import type { Run } from '../run.ts';
import { sortedKeys } from '../utf8.ts';
import {
  Boxed,
  type FunctionTable,
  goTypeOf,
  isNilContainer,
  isTrue,
  isValueMap,
  NIL_MAP,
  STRING_LIST,
  sliceOf,
  type TemplateFunction,
  typed,
  typeOf,
  type Value,
  type ValueMap,
} from '../value.ts';
import { toText } from './conversions.ts';
import { withMustForms } from './must-forms.ts';

function dict(items: Value[]): ValueMap {
  const map: ValueMap = {};
  let long: [string, Value][] | undefined;
  for (let at = 0; at < items.length; at += 2) {
    const key = toText(items[at] as Value);
    const value = at + 1 < items.length ? (items[at + 1] as Value) : '';
    if (isLongKey(key)) {
      long ??= [];
      long.push([key, value]);
    } else setKey(map, key, value);
  }
  return long ? withLongKeys(map, long) : map;
}

function pick(map: ValueMap, keys: string[]): ValueMap {
  const picked: ValueMap = {};
  for (const key of keys) if (Object.hasOwn(map, key)) setKey(picked, key, map[key] as Value);
  return picked;
}

/**
 * In Go, a function that returns the map which it was given returns it without its named type. Here a map has only one
 * type, so `dig`, which insists on a plain map, accepts any that has been returned in that way.
 */
const returnedMaps = new WeakMap<Run, WeakSet<ValueMap>>();

function returned(map: ValueMap, run: Run): ValueMap {
  if (goTypeOf(map)) returnedMaps.set(run, (returnedMaps.get(run) ?? new WeakSet()).add(map));
  return map;
}

function dig(args: Value[], run: Run): Value {
  if (args.length < 3) throw new Failure('dig needs at least three arguments');
  const keys = args.slice(0, -2);
  if (!keys.every((key) => typeof key === 'string')) throw new Failure("dig's keys must be strings");
  let value: Value | undefined = args.at(-1) as Value;
  for (const key of keys) {
    if (!isValueMap(value) || (typeOf(value) !== typeOf(NIL_MAP) && !returnedMaps.get(run)?.has(value)))
      throw new Failure(`dig expected map[string]interface {}; got ${typeOf(value)}`);
    value = getKey(value, key);
    if (value === undefined) return args.at(-2) as Value;
  }
  return value;
}

/** Maps on both sides merge. Whatever else is taken from the source is shared with it, not copied. */
function mergeInto(target: ValueMap, source: ValueMap, overwrites: boolean, run: Run, depth: number): void {
  run.budget.step();
  for (const key of Object.keys(source)) {
    const offered = source[key] as Value;
    const held = getKey(target, key);
    if (isValueMap(offered) && isValueMap(held) && held !== NIL_MAP) {
      if (held !== offered) mergeInto(held, offered, overwrites, run, deeper(depth));
      if (isTrue(held)) continue;
    }
    if (held !== offered && (overwrites || (offered !== null && !isTrue(held)))) run.changes.set(target, key, offered);
  }
}

function merging(overwrites: boolean): TemplateFunction {
  return variadic(['map'], 'map', (first, sources, run) => {
    const target = first === NIL_MAP && sources.some((source) => source !== NIL_MAP) ? {} : first;
    for (const source of sources) mergeInto(target, source, overwrites, run, 0);
    return returned(target, run);
  });
}

function deepCopy(value: Value, budget: Budget, depth: number): Value {
  if (typeof value !== 'object' || value === null || value instanceof Boxed || isNilContainer(value)) return value;
  budget.step();
  const inner = deeper(depth);
  if (Array.isArray(value)) {
    budget.reserve(value.length * ELEMENT_BYTES);
    const list = sliceOf(value, 0);
    for (let at = 0; at < list.length; at++) list[at] = deepCopy(list[at] as Value, budget, inner);
    return list;
  }
  const map = { ...(value as ValueMap) };
  for (const key of Object.keys(map)) {
    const item = map[key] as Value;
    if (typeof item === 'object') setKey(map, key, deepCopy(item, budget, inner));
  }
  return map;
}

export const maps: FunctionTable = {
  dict: variadic([], 'any', dict),
  get: fn(['map', 'string'], (map, key) => (Object.hasOwn(map, key) ? (map[key] as Value) : '')),
  hasKey: fn(['map', 'string'], (map, key) => Object.hasOwn(map, key)),
  set: fn(['map', 'string', 'any'], (map, key, value, run) => {
    run.changes.set(map, key, value);
    return returned(map, run);
  }),
  unset: fn(['map', 'string'], (map, key, run) => {
    run.changes.delete(map, key);
    return returned(map, run);
  }),
  pluck: variadic(['string'], 'map', (key, sources) =>
    sources.map((map) => getKey(map, key)).filter((value) => value !== undefined),
  ),
  // Go's order is random. Sorting makes the same inputs give the same output.
  keys: variadic([], 'map', (sources) => typed(sources.flatMap(sortedKeys), STRING_LIST)),
  values: fn(['map'], (map) => sortedKeys(map).map((key) => map[key] as Value)),
  pick: variadic(['map'], 'string', pick),
  omit: variadic(['map'], 'string', (map, keys) =>
    pick(
      map,
      Object.keys(map).filter((key) => !keys.includes(key)),
    ),
  ),
  dig: variadic([], 'any', dig),
  ...withMustForms({
    merge: merging(false),
    mergeOverwrite: merging(true),
    deepCopy: fn(['any'], (value, { budget }) => {
      if (value === null) throw new Failure('cannot copy nil');
      return deepCopy(value, budget, 0);
    }),
  }),
};
