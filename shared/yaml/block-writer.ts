import type { Json, JsonMap } from '../base/json.ts';
import { LIMITS } from '../base/limits.ts';
import { InputError } from '../base/problem.ts';
import { sortKeys } from './key-order.ts';
import { checkOutputSize } from './output-size.ts';
import { endLine, isPlainWord, padding } from './write-string.ts';

/** How a writer spells scalars. The layout around them is the same for all. */
export interface Spelling {
  string(text: string, column: number, indent: number): string;
  number(value: number): string;
}

export type Collection = readonly Json[] | JsonMap;

/** A key with its text, colon included. A long or multi-line key has none, and is written after `?`. */
interface Key {
  name: string;
  label: string | undefined;
}

/**
 * A trie node that caches the sorted keys for one sequence of key names, since most maps have one of a few sets of
 * keys.
 */
interface Shape {
  longer?: Map<string, Shape>;
  keys?: Key[];
}

const MOST_SHAPES = 20_000;
const MOST_KEYS_IN_SHAPE = 40;
const LONGEST_SIMPLE_KEY = 128;

export function isFilledCollection(value: Json): value is Collection {
  if (typeof value !== 'object' || value === null) return false;
  if (Array.isArray(value)) return value.length > 0;
  for (const _ in value) return true;
  return false;
}

/** Lays values out as Go's YAML library does. Text starts at the cursor, so a first line is never indented. */
export class BlockWriter {
  readonly #spelling: Spelling;
  #shapes: Shape = {};
  #shapeCount = 0;

  constructor(spelling: Spelling) {
    this.#spelling = spelling;
  }

  document(value: Json): string {
    return isFilledCollection(value) ? this.collection(value, 0) : this.#scalarLine(value, 0, 2);
  }

  collection(value: Collection, indent: number): string {
    // A template can make a map that contains itself.
    if (indent > 2 * LIMITS.nesting) {
      throw new InputError({ message: `a value is nested deeper than the limit of ${LIMITS.nesting} levels` });
    }
    const pad = padding(indent);
    let text = '';
    if (Array.isArray(value)) {
      for (let at = 0; at < value.length; at++) {
        text += `${at === 0 ? '' : pad}- ${this.#item(value[at] as Json, indent + 2)}`;
        checkOutputSize(text.length);
      }
    } else {
      const keys = this.keysOf(value);
      for (let at = 0; at < keys.length; at++) {
        const key = keys[at] as Key;
        const item = value[key.name];
        if (item !== undefined) text += (text === '' ? '' : pad) + this.entry(key, item, indent);
        checkOutputSize(text.length);
      }
    }
    return text === '' ? '{}\n' : text;
  }

  entry({ name, label }: Key, value: Json, indent: number): string {
    if (label === undefined) {
      return `? ${this.#item(name, indent + 2)}${padding(indent)}: ${this.#item(value, indent + 2)}`;
    }
    if (!isFilledCollection(value)) return `${label} ${this.#scalarLine(value, indent + label.length + 1, indent + 2)}`;
    const inner = Array.isArray(value) ? indent : indent + 2;
    return `${label}\n${padding(inner)}${this.collection(value, inner)}`;
  }

  /** A map's keys in written order. */
  keysOf(map: JsonMap): Key[] {
    const names = Object.keys(map);
    const shape = names.length > MOST_KEYS_IN_SHAPE ? {} : this.#shapeOf(names);
    shape.keys ??= sortKeys(names).map((name) => ({ name, label: this.#label(name) }));
    return shape.keys;
  }

  #shapeOf(names: readonly string[]): Shape {
    if (this.#shapeCount > MOST_SHAPES) {
      this.#shapes = {};
      this.#shapeCount = 0;
    }
    let shape = this.#shapes;
    for (let at = 0; at < names.length; at++) {
      const name = names[at] as string;
      if (name.length > LONGEST_SIMPLE_KEY) return {};
      shape.longer ??= new Map();
      let next = shape.longer.get(name);
      if (next === undefined) {
        next = {};
        shape.longer.set(name, next);
        this.#shapeCount++;
      }
      shape = next;
    }
    return shape;
  }

  #label(name: string): string | undefined {
    if (Buffer.byteLength(name) > LONGEST_SIMPLE_KEY || /[\n\r\x85\u2028\u2029]/.test(name)) return undefined;
    return `${isPlainWord(name) ? name : this.#spelling.string(name, Number.NEGATIVE_INFINITY, 0)}:`;
  }

  /** A value after `- `, `? ` or `: `. */
  #item(value: Json, indent: number): string {
    return isFilledCollection(value) ? this.collection(value, indent) : this.#scalarLine(value, indent, indent);
  }

  #scalarLine(value: Json, column: number, indent: number): string {
    if (typeof value === 'string') {
      return isPlainWord(value) ? `${value}\n` : endLine(this.#spelling.string(value, column, indent));
    }
    if (typeof value === 'number') return `${Number.isSafeInteger(value) ? value : this.#spelling.number(value)}\n`;
    if (typeof value !== 'object' || value === null) return `${value ?? null}\n`;
    return Array.isArray(value) ? '[]\n' : '{}\n';
  }
}
