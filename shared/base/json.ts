/**
 * A value as Kubernetes holds it. An integer that a double cannot hold exactly is a bigint.
 * Values are shared between renders and cached by identity, so they are never changed in place.
 */
export type Json = null | boolean | number | bigint | string | readonly Json[] | JsonMap;

export interface JsonMap {
  readonly [key: string]: Json;
}

/** A map that its maker is still filling in, and that nothing else has seen. */
export type MutableMap = Record<string, Json>;

export function isMap(value: unknown): value is JsonMap {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Reads a key that a user chose, without falling through to the prototype. */
export function getKey<Value>(map: Readonly<Record<string, Value>>, key: string): Value | undefined {
  return Object.hasOwn(map, key) ? map[key] : undefined;
}

/** Writes a key that a user chose, so that `__proto__` is a key like any other. */
export function setKey<Value>(map: Record<string, Value>, key: string, value: Value): void {
  if (key === '__proto__') {
    Object.defineProperty(map, key, { value, enumerable: true, writable: true, configurable: true });
  } else {
    map[key] = value;
  }
}

/** The value at a path of keys and indexes, or undefined where the path leads nowhere. */
export function valueAt(root: Json | undefined, ...path: readonly (string | number)[]): Json | undefined {
  let value = root;
  for (let at = 0; at < path.length && value !== undefined; at++) {
    const part = path[at] as string | number;
    if (typeof part === 'number') value = Array.isArray(value) ? value[part] : undefined;
    else value = isMap(value) ? getKey(value, part) : undefined;
  }
  return value;
}

/** The list at a path, or an empty one where there is anything else. */
export function listAt(root: Json | undefined, ...path: readonly (string | number)[]): readonly Json[] {
  const value = valueAt(root, ...path);
  return Array.isArray(value) ? value : [];
}

/** Deep equality that ignores the order of keys. */
export function sameJson(left: Json | undefined, right: Json | undefined): boolean {
  if (left === right) return true;
  if (Array.isArray(left)) {
    return Array.isArray(right) && left.length === right.length && left.every((item, i) => sameJson(item, right[i]));
  }
  if (!isMap(left) || !isMap(right)) return false;
  const keys = Object.keys(left);
  return keys.length === Object.keys(right).length && keys.every((key) => sameJson(left[key], getKey(right, key)));
}
