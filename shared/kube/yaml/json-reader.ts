import { parseExactJson } from '../exact-json.ts';
import type { Json } from '../json.ts';
import { LIMITS } from '../limits.ts';
import { countLineBreaks } from './source.ts';

function isWithinLimits(value: Json, levelsLeft: number): boolean {
  if (typeof value === 'number') return Number.isFinite(value);
  if (typeof value !== 'object' || value === null) return true;
  return levelsLeft > 0 && Object.values(value).every((item) => isWithinLimits(item, levelsLeft - 1));
}

function parse(text: string): Json | undefined {
  try {
    const value = parseExactJson(text);
    return isWithinLimits(value, LIMITS.nesting) ? value : undefined;
  } catch {
    return undefined;
  }
}

/**
 * The values of a JSON text, which may hold several objects that each start a line, as jq prints them.
 * Undefined for anything else: it may still be YAML, and the YAML reader names faults without quoting them.
 */
export function readJsonValues(text: string, firstLine: number): { value: Json; line: number }[] | undefined {
  const marker = /^(?:---\s+|\s*)(?=[[{])/.exec(text)?.[0];
  if (marker === undefined) return undefined;
  const json = text.slice(marker.length);
  let line = firstLine + countLineBreaks(marker);
  const whole = parse(json);
  if (whole !== undefined) return [{ value: whole, line }];
  const values = [];
  for (const part of json.split(/(?<=\n)(?=\{)/)) {
    const value = parse(part);
    if (value === undefined) return undefined;
    values.push({ value, line });
    line += countLineBreaks(part);
  }
  return values;
}
