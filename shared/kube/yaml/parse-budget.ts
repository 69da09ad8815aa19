// Parsed YAML can take a hundred times the memory of its text, so a limit in bytes does not bound it.
import { LIMITS } from '../limits.ts';
import { InputError } from '../problem.ts';

type Text = string | Uint8Array;

const [LINE_FEED, CARRIAGE_RETURN, SPACE, DASH] = [10, 13, 32, 45];
const [ALWAYS, SOMETIMES] = [1, 2];
const IS_MARK = new Uint8Array(256);
for (const character of "\n\t:,[{\\'") IS_MARK[character.charCodeAt(0)] = ALWAYS;
for (const character of '\r-?') IS_MARK[character.charCodeAt(0)] = SOMETIMES;

/** A document costs as much as this many values, since it may become an object or a warning. */
const MARKS_PER_DOCUMENT = 20;

const SHORTEST_VALUE = 2;

function marksAt(bytes: Uint8Array, at: number): number {
  // In UTF-16, every other byte of ASCII text is zero.
  const step = bytes[at + 1] === 0 || bytes[at - 1] === 0 ? 2 : 1;
  const next = bytes[at + step];
  if (bytes[at] === CARRIAGE_RETURN) return next === LINE_FEED ? 0 : 1;
  if (next === SPACE) return 1;
  return next === DASH && bytes[at - step] === LINE_FEED && bytes[at + 2 * step] === DASH ? MARKS_PER_DOCUMENT : 0;
}

/** Counts the places where a value, a line or an escape may start, wherever they stand. It stops once past `most`. */
export function countMarks(text: Text, most: number): number {
  const bytes = typeof text === 'string' ? Buffer.from(text) : text;
  let marks = 0;
  for (let at = 0; at < bytes.length; at++) {
    const kind = IS_MARK[bytes[at] as number];
    if (kind === 0) continue;
    marks += kind === ALWAYS ? 1 : marksAt(bytes, at);
    if (marks > most) break;
  }
  return marks;
}

/** A file passes several budgets on its way from an archive to the reader. */
const countedFiles = new WeakMap<Uint8Array, number>();

function marksIn(text: Text): number {
  if (typeof text === 'string') return countMarks(text, LIMITS.marks);
  const marks = countedFiles.get(text) ?? countMarks(text, LIMITS.marks);
  countedFiles.set(text, marks);
  return marks;
}

/** How much YAML or JSON may still be parsed. Text that is too short to hold too many values is not counted. */
export class ParseBudget {
  readonly #uncounted: Text[] = [];
  #uncountedLength = 0;
  #marksLeft: number = LIMITS.marks;

  /** Call it before the text is parsed. */
  spend(file: string, text: Text): void {
    this.#uncounted.push(text);
    this.#uncountedLength += text.length;
    while (this.#marksLeft >= 0 && this.#uncountedLength > SHORTEST_VALUE * this.#marksLeft) {
      const counted = this.#uncounted.pop() as Text;
      this.#uncountedLength -= counted.length;
      this.#marksLeft -= marksIn(counted);
    }
    if (this.#marksLeft >= 0) return;
    const message = `takes the YAML and JSON past the limit of ${LIMITS.marks / 1e6} million lines, keys, items and escapes`;
    throw new InputError({ file, message });
  }
}
