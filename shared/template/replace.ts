// V8 lists every match before it replaces any, which for a long text takes many times its size. These go in slices.
import { checkSize } from './budget.ts';
import { runeLengthAt } from './utf8.ts';

const SLICE_LENGTH = 1 << 16;

/** Transforms text that can be cut between any two characters, and refuses a result that grows past the limit. */
export function inSlices(text: string, transform: (slice: string) => string): string {
  if (text.length <= SLICE_LENGTH) return transform(text);
  let result = '';
  for (let start = 0; start < text.length; ) {
    const end = start + SLICE_LENGTH - 1 + runeLengthAt(text, start + SLICE_LENGTH - 1);
    result += transform(text.slice(start, end));
    checkSize(result.length);
    start = end;
  }
  return result;
}

/** Replaces each match of a global pattern that matches single characters. */
export function replaceEach(text: string, pattern: RegExp, replace: (character: string) => string): string {
  return inSlices(text, (slice) => slice.replace(pattern, replace));
}

/** Go's `strings.ReplaceAll`: the replacement is literal, and the empty string is found around every character. */
export function replaceText(text: string, old: string, replacement: string): string {
  if (!text.includes(old)) return text;
  let result = '';
  let pieces: string[] = [];
  let length = 0;
  let copied = 0;
  for (let at = text.indexOf(old); at >= 0; ) {
    pieces.push(text.slice(copied, at), replacement);
    length += at - copied + replacement.length;
    checkSize(length);
    if (pieces.length === SLICE_LENGTH) [result, pieces] = [result + pieces.join(''), []];
    copied = at + old.length;
    if (old !== '') at = text.indexOf(old, copied);
    else at = at === text.length ? -1 : at + runeLengthAt(text, at);
  }
  return result + pieces.join('') + text.slice(copied);
}
