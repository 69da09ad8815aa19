import { getKey, isMap, type Json, type JsonMap } from '../../base/json.ts';
import { didYouMean } from '../../base/suggest.ts';
import type { Report, Schema, ValueType, Violation } from './schema.ts';

const TYPE_NAMES: Record<ValueType, string> = {
  object: 'a map',
  array: 'a list',
  string: 'a string',
  integer: 'a whole number',
  number: 'a number',
  boolean: 'true or false',
  'int-or-string': 'a whole number or a string',
  quantity: 'a quantity, such as 500m or 2Gi',
  any: 'anything',
};

/** More than anyone reads, and few enough that finding the nearest name for each stays quick. */
const MOST_SUGGESTIONS = 100;
const MOST_VIOLATIONS = 1000;

function hasType(value: Json, type: ValueType): boolean {
  switch (typeof value) {
    case 'string':
      return type === 'string' || type === 'int-or-string' || type === 'quantity';
    case 'object':
      return type === (Array.isArray(value) ? 'array' : 'object');
    case 'boolean':
      return type === 'boolean';
    default:
      if (type === 'number' || type === 'quantity') return true;
      return (type === 'integer' || type === 'int-or-string') && (typeof value === 'bigint' || Number.isInteger(value));
  }
}

function wrongType(value: Json, type: ValueType): string {
  if (typeof value === 'object') return `must be ${TYPE_NAMES[type]}, not ${Array.isArray(value) ? 'a list' : 'a map'}`;
  const found = typeof value === 'bigint' ? 'number' : typeof value;
  const isFraction = found === 'number' && (type === 'integer' || type === 'int-or-string');
  const advice = type === 'string' ? '; put it in quotes' : '';
  return `must be ${TYPE_NAMES[type]}, not a ${isFraction ? 'fraction' : found}${advice}`;
}

/** Undefined if the item lacks a key, which is for the rule on required fields to report. */
function keyOf(item: Json, keys: JsonMap | 'items'): string | undefined {
  if (keys === 'items') return typeof item === 'object' ? undefined : `${typeof item} ${item}`;
  if (!isMap(item)) return undefined;
  let key = '';
  for (const name in keys) {
    const part = getKey(item, name) ?? keys[name];
    if (typeof part === 'object') return undefined;
    key += `${part}\0`;
  }
  return key;
}

/** Checks objects against schemas. A list, and whatever a top-level field holds, is checked once, however many objects share it. */
export class Validator {
  readonly #checksValues: boolean;
  readonly #passed = new WeakMap<object, Schema>();
  #path: (string | number)[] = [];
  #violations: Violation[] = [];
  #found = 0;
  #wrongTypes = 0;

  /** With `structure`, only fields, types and repeated keys are checked. */
  constructor(depth: 'structure' | 'values') {
    this.#checksValues = depth === 'values';
  }

  violationsOf(object: JsonMap, schema: Schema): Violation[] {
    this.#path = [];
    this.#violations = [];
    this.#check(object, schema, this.#checksValues);
    return this.#violations;
  }

  readonly #report: Report = (code, message, ...below) => {
    if (code === 'wrong-type') this.#wrongTypes++;
    this.#found++;
    if (this.#violations.length < MOST_VIOLATIONS)
      this.#violations.push({ code, message, path: [...this.#path, ...below] });
  };

  #check(value: Json, schema: Schema, checksValues: boolean): void {
    const { type, rules } = schema;
    const wrongTypes = this.#wrongTypes;
    const isKept = checksValues && !schema.isDropped;
    if (type !== 'any' && !hasType(value, type)) this.#report('wrong-type', wrongType(value, type));
    else if (type === 'object') this.#checkMap(value as JsonMap, schema, isKept);
    else if (type === 'array') this.#checkList(value as Json[], schema, isKept);
    if (rules.length === 0 || !isKept || this.#wrongTypes > wrongTypes) return;
    for (let at = 0; at < rules.length; at++) rules[at]?.(value, this.#report);
  }

  #checkMap(map: JsonMap, { fields, elements }: Schema, checksValues: boolean): void {
    const path = this.#path;
    const isTop = path.length === 0;
    for (const key in map) {
      const value = map[key];
      const schema = fields?.get(key) ?? elements;
      if (schema === undefined) {
        const hint = this.#violations.length < MOST_SUGGESTIONS ? didYouMean(key, fields?.names() ?? []) : '';
        this.#report('unknown-field', fields?.explain?.(key) ?? `is not a known field${hint}`, key);
      } else if (typeof value === 'string' && schema.type === 'string' && schema.rules.length === 0) {
        // By far the most common case needs no more.
      } else if (value !== null && value !== undefined) {
        path.push(key);
        const mayBeShared = isTop ? typeof value === 'object' && key !== 'metadata' : Array.isArray(value);
        if (mayBeShared && checksValues === this.#checksValues) this.#checkOnce(value as JsonMap | Json[], schema);
        else this.#check(value, schema, checksValues);
        path.pop();
      }
    }
  }

  #checkOnce(value: JsonMap | readonly Json[], schema: Schema): void {
    if (this.#passed.get(value) === schema) return;
    const before = this.#found;
    this.#check(value, schema, this.#checksValues);
    if (this.#found === before) this.#passed.set(value, schema);
  }

  #checkList(list: readonly Json[], { elements, keys }: Schema, checksValues: boolean): void {
    for (let index = 0; index < list.length; index++) {
      const item = list[index] ?? null;
      this.#path.push(index);
      if (item !== null && elements) this.#check(item, elements, checksValues);
      else if (item === null && typeof keys === 'object') this.#report('wrong-type', 'must be a map, not empty');
      this.#path.pop();
    }
    if (keys !== undefined && list.length > 1) this.#checkKeys(list, keys);
  }

  #checkKeys(list: readonly Json[], keys: JsonMap | 'items'): void {
    const firstWith = new Map<string, number>();
    for (let index = 0; index < list.length; index++) {
      const key = keyOf(list[index] ?? null, keys);
      if (key === undefined) continue;
      const first = firstWith.get(key);
      if (first === undefined) firstWith.set(key, index);
      else {
        const what = keys === 'items' ? '' : `the ${Object.keys(keys).join(' and ')} of `;
        this.#report('repeated-key', `repeats ${what}item ${first}`, index);
      }
    }
  }
}
