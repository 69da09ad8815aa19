import { Failure } from '../failure.ts';

/** Go spells a layout by writing out its reference time, Mon Jan 2 15:04:05 MST 2006. */
const ELEMENT =
  /(January|Jan(?![a-z])|Monday|Mon(?![a-z])|MST|002|0[1-6]|15|2006|__2|_2(?!006)|[1-5]|PM|pm|[-Z]07(?:0000|:00:00|00|:00)?|[.,](?:0+|9+)(?!\d))/;
const MAX_LENGTH = 10_000;

/** Literal text at the even positions, and an element of the reference time at the odd ones. */
export function splitLayout(layout: string): string[] {
  if (layout.length > MAX_LENGTH) throw new Failure('a time layout is too long');
  return layout.split(ELEMENT);
}
