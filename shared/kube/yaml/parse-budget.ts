// Parsed YAML can take a hundred times the memory of its text, so a limit in bytes does not bound it.
import { LIMITS } from '../limits.ts';
import { InputError } from '../problem.ts';

type Text = string | Uint8Array;

const [LINE_FEED, CARRIAGE_RETURN, SPACE, DASH, QUESTION_MARK] = [10, 13, 32, 45, 63];
const IS_MARK = Uint8Array.from({ length: 128 }, (_, code) =>
  Number("\n\r\t:,[{\\'".includes(String.fromCharCode(code))),
);
/** A document costs as much as this many values, since it may become an object or a warning. */
const MARKS_PER_DOCUMENT = 20;

const SHORTEST_VALUE = 2;

/** Counts the places where a value, a line or an escape may start, wherever they stand. It stops once past `most`. */
export function countMarks(text: Text, most: number): number {
  let [marks, last, dashes] = [0, 0, 0];
  for (let at = 0; at < text.length && marks <= most; at++) {
    const code = typeof text === 'string' ? text.charCodeAt(at) : (text[at] as number);
    // Without its zero bytes, UTF-16 reads like ASCII.
    if (code === 0) continue;
    if (code === SPACE) marks += Number(last === DASH || last === QUESTION_MARK);
    else if (code < IS_MARK.length && (code !== LINE_FEED || last !== CARRIAGE_RETURN))
      marks += IS_MARK[code] as number;
    dashes = code === DASH && (dashes > 0 || last === LINE_FEED) ? dashes + 1 : 0;
    if (dashes === 3) marks += MARKS_PER_DOCUMENT;
    last = code;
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
