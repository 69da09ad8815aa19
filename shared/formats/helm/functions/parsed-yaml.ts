import { LRUCache } from 'lru-cache';
import type { Json } from '../../../base/json.ts';
import { MIB } from '../../../base/limits.ts';
import { withFloats } from '../../../config/values.ts';
import type { Value } from '../../../template/index.ts';
import { readYaml } from '../../../yaml/read.ts';
import { unshared } from '../values/coalesce.ts';

/** Throws InputError. The value may be changed only through the run's `Changes`. */
export type YamlParser = (text: string) => Value;

const SHORTEST_KEPT = 4096;
const MOST_CHARACTERS = 8 * MIB;

function parseYaml(text: string): Value {
  const value = withFloats({ document: readYaml(text, 'text') }).document as Json;
  // Only an alias can make two places share a value.
  return text.includes('*') ? unshared(value) : value;
}

/**
 * The long texts that a chart has given to `fromYaml`, such as CRDs from its files. A later run gets the same value
 * back, which is sound because each run undoes its changes.
 */
export class ParsedYaml {
  readonly #kept = new LRUCache<string, { text: string; value: Value }>({
    maxSize: MOST_CHARACTERS,
    sizeCalculation: ({ text }) => text.length,
  });

  /** Within one run no value is given twice, since a template may change one and expect the other to stay. */
  parserForRun(): YamlParser {
    const callsByLength = new Map<number, number>();
    return (text) => {
      if (text.length < SHORTEST_KEPT) return parseYaml(text);
      const call = callsByLength.get(text.length) ?? 0;
      callsByLength.set(text.length, call + 1);
      const place = `${text.length} ${call}`;
      const kept = this.#kept.get(place);
      if (kept?.text === text) return kept.value;
      const value = parseYaml(text);
      this.#kept.set(place, { text, value });
      return value;
    };
  }
}
