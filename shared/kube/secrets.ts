import { isMap, type Json } from './json.ts';
import { groupKindOf, type KubeObject } from './object.ts';

export const MASK = '***';

/** A shorter value would hide ordinary words, and is guessed as quickly as it is read. */
const SHORTEST_MASKED = 4;

export type Mask = (text: string) => string;

export function isSecret(object: KubeObject): boolean {
  return groupKindOf(object) === 'Secret';
}

function textsOf(map: Json | undefined): string[] {
  return isMap(map) ? Object.values(map).flatMap((value) => (value === null ? [] : [String(value)])) : [];
}

/** Every value that the Secrets among the objects hold, decoded. */
export function secretValuesOf(objects: readonly KubeObject[]): string[] {
  return objects
    .filter(isSecret)
    .flatMap(({ data, stringData }) => [
      ...textsOf(data).flatMap((encoded) => [encoded, Buffer.from(encoded, 'base64').toString()]),
      ...textsOf(stringData),
    ]);
}

/** The ways in which a template commonly rewrites a value on its way into an object or a message. */
function spellingsOf(secret: string): string[] {
  const bytes = Buffer.from(secret);
  const escaped = [JSON.stringify(secret).slice(1, -1), encodeURIComponent(bytes.toString())];
  return [secret, secret.trim(), bytes.toString('base64'), ...escaped];
}

/** Hides each of the values wherever it occurs in a text, also where two of them overlap. */
export function createMask(secrets: Iterable<string>): Mask {
  const longEnough = (text: string): boolean => text.length >= SHORTEST_MASKED;
  const spellings = [...new Set([...new Set(secrets)].filter(longEnough).flatMap(spellingsOf))].filter(longEnough);
  return (text) => {
    const spans: [start: number, end: number][] = [];
    for (const spelling of spellings) {
      for (let at = text.indexOf(spelling); at >= 0; at = text.indexOf(spelling, at + 1)) {
        spans.push([at, at + spelling.length]);
      }
    }
    let masked = '';
    let shownFrom = 0;
    for (const [start, end] of spans.sort(([left], [right]) => left - right)) {
      if (start >= shownFrom) masked += text.slice(shownFrom, start) + MASK;
      shownFrom = Math.max(shownFrom, end);
    }
    return masked + text.slice(shownFrom);
  };
}
