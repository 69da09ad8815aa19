// Reads the scalars of common block YAML, a line at a time. Anything else throws NEEDS_FULL_READER.
import type { Json } from '../../base/json.ts';
import { type Dialect, QUOTED, REFOLDED } from '../dialect.ts';
import { countLineBreaks } from '../source.ts';
import { readFully } from './full-reader.ts';

/** Thrown to hand the document to the full reader. It does not mean that the text is invalid. */
export const NEEDS_FULL_READER = new Error('needs the full YAML reader');

const [TAB, LINE_FEED, SPACE, HASH] = [9, 10, 32, 35];

const PLAIN_START = /[^-?:,[\]{}#&*!|>'"%@`\t]|[-?:][^ \t\n]/y;
const PLAIN_LINE = /(?:[^\n\t :]+|:(?=[^ \n\t])| +(?=[^ \n\t#]))*/y;
const SINGLE_QUOTED = /'[^']*(?:''[^']*)*'/y;
const DOUBLE_QUOTED = /"[^"\\]*(?:\\.[^"\\]*)*"/sy;
const NOT_AS_IN_JSON = /[^ -\uffff]|\\[^"\\bfnrt]/;
const BLOCK_HEADER = /(?:\|([1-9])|[|>])([-+])?(?: +(?:#[^\n]*)?)?\n/y;
const FOLDED_BREAK = /^([^ \t\n].*)\n(\n*)(?=[^ \t\n])/gm;
const LIST_ITEM = /"[^"\\\n]*"|'[^'\n]*'|\w[\w./-]*/g;
const SHORT_LIST = new RegExp(`\\[ *(?:(?:${LIST_ITEM.source})(?:, *(?:${LIST_ITEM.source}))* *)?\\]`, 'y');
const FLOW_TOKEN = /[[\]{}]|"[^"\\]*(?:\\.[^"\\]*)*"|'[^']*'/gs;
const DEEPEST_FLOW = 50;

/** What the white space between two lines of a plain or quoted scalar stands for. */
function foldedGap(gap: string): string {
  return '\n'.repeat(countLineBreaks(gap) - 1) || ' ';
}

export class LineScanner {
  protected readonly text: string;
  protected position = 0;
  /** The column of the node at `position`, or -1 at the end of the text. */
  protected column = 0;

  protected readonly dialect: Dialect;
  /** How the latest scalar was written. */
  protected spelling = '';

  constructor(text: string, dialect: Dialect) {
    this.text = text;
    this.dialect = dialect;
  }

  /** Where a sticky pattern's match ends, or -1. */
  protected matchEnd(pattern: RegExp, from: number): number {
    pattern.lastIndex = from;
    return pattern.test(this.text) ? pattern.lastIndex : -1;
  }

  protected skipSpaces(from: number): number {
    const { text } = this;
    let at = from;
    while (at < text.length && text.charCodeAt(at) === SPACE) at++;
    return at;
  }

  protected endsLine(at: number): boolean {
    if (at >= this.text.length) return true;
    const code = this.text.charCodeAt(at);
    return code === LINE_FEED || code === HASH;
  }

  /** Moves to the next line that holds a node. Only spaces and a comment may be left on this one. */
  protected finishLine(from: number): void {
    const { text } = this;
    let at = this.skipSpaces(from);
    if (!this.endsLine(at)) throw NEEDS_FULL_READER;
    do {
      const lineStart =
        at < text.length && text.charCodeAt(at) === LINE_FEED ? at + 1 : text.indexOf('\n', at) + 1 || text.length;
      at = this.skipSpaces(lineStart);
      this.column = at < text.length ? at - lineStart : -1;
    } while (at < text.length && this.endsLine(at));
    if (at < text.length && text.charCodeAt(at) === TAB) throw NEEDS_FULL_READER;
    this.position = at;
  }

  /** A scalar or flow collection inside a block collection at column `parent`. */
  protected leaf(start: number, parent: number): Json {
    this.spelling = QUOTED;
    switch (this.text[start]) {
      case '"':
        return this.#doubleQuoted(start);
      case "'":
        return this.#singleQuoted(start);
      case '|':
      case '>':
        return this.#blockScalar(start, parent);
      case '[':
      case '{':
        return this.#flow(start);
      default:
        return this.#plain(start, parent);
    }
  }

  #resolve(text: string): Json {
    const value = this.dialect.resolve(text);
    if (typeof value === 'number' && !Number.isFinite(value)) throw NEEDS_FULL_READER;
    this.spelling = text;
    return value;
  }

  /** A quoted scalar or flow collection means the same wherever it stands, unless it has an alias. */
  #readFragment(text: string): Json {
    const outcome = readFully(text, { aliases: { left: 0 }, dialect: this.dialect });
    if ('fault' in outcome) throw NEEDS_FULL_READER;
    return outcome.value;
  }

  /** The text up to `end`, after which the line must be over. */
  #take(start: number, end: number): string {
    if (end <= start) throw NEEDS_FULL_READER;
    this.finishLine(end);
    return this.text.slice(start, end);
  }

  #plain(start: number, parent: number): Json {
    if (this.matchEnd(PLAIN_START, start) === -1) throw NEEDS_FULL_READER;
    let end = this.matchEnd(PLAIN_LINE, start);
    let text = this.#take(start, end);
    while (this.column > parent) {
      const gap = this.text.slice(end, this.position);
      if (gap.includes('#')) throw NEEDS_FULL_READER;
      end = this.matchEnd(PLAIN_LINE, this.position);
      text += foldedGap(gap) + this.#take(this.position, end);
    }
    return this.#resolve(text);
  }

  #singleQuoted(start: number): Json {
    const text = this.#take(start, this.matchEnd(SINGLE_QUOTED, start)).slice(1, -1).replaceAll("''", "'");
    return text.includes('\n') ? text.replace(/(?<![ \t])[ \t]*\n[ \t\n]*/g, foldedGap) : text;
  }

  #doubleQuoted(start: number): Json {
    const source = this.#take(start, this.matchEnd(DOUBLE_QUOTED, start));
    if (NOT_AS_IN_JSON.test(source)) return this.#readFragment(source);
    return source.includes('\\') ? JSON.parse(source) : source.slice(1, -1);
  }

  /** A block scalar's lines without their indentation, which the first line of text sets unless the header states it. */
  #blockLines(bodyStart: number, parent: number, stated: string | undefined): string[] {
    const { text } = this;
    const lines: string[] = [];
    let indent = stated === undefined ? Number.POSITIVE_INFINITY : parent + Number(stated);
    let widestBlank = 0;
    let lineStart = bodyStart;
    while (lineStart < text.length) {
      const first = this.skipSpaces(lineStart);
      const end = text.indexOf('\n', first);
      const width = first - lineStart;
      if (end === -1) throw NEEDS_FULL_READER;
      if (first === end) {
        widestBlank = Math.max(widestBlank, width);
      } else if (indent === Number.POSITIVE_INFINITY) {
        if (width < widestBlank || text[first] === '\t') throw NEEDS_FULL_READER;
        if (width <= parent) break;
        indent = width;
      } else if (width < indent) {
        break;
      }
      lines.push(text.slice(Math.min(lineStart + indent, end), end));
      lineStart = end + 1;
    }
    this.finishLine(lineStart - 1);
    return lines;
  }

  #blockScalar(start: number, parent: number): Json {
    const { text } = this;
    BLOCK_HEADER.lastIndex = start;
    const header = BLOCK_HEADER.exec(text);
    if (header === null) throw NEEDS_FULL_READER;
    const lines = this.#blockLines(BLOCK_HEADER.lastIndex, parent, header[1]);
    const chomping = header[2];
    while (chomping !== '+' && lines.at(-1) === '') lines.pop();
    if (chomping !== '-') lines.push('');
    const value = lines.join('\n');
    if (text[start] !== '>') return value;
    const folded = value.replace(FOLDED_BREAK, (_all, line, empty) => line + (empty || ' '));
    const refolded = this.dialect.refold?.(folded) ?? folded;
    if (refolded !== folded) this.spelling = REFOLDED;
    return refolded;
  }

  #flow(start: number): Json {
    const listEnd = this.matchEnd(SHORT_LIST, start);
    if (listEnd !== -1) {
      const items = this.#take(start, listEnd).match(LIST_ITEM) ?? [];
      return items.map((item) => (item[0] === '"' || item[0] === "'" ? item.slice(1, -1) : this.#resolve(item)));
    }
    // Counting brackets can find the wrong end. The fragment then fails to parse, and the full reader takes over.
    let depth = 0;
    FLOW_TOKEN.lastIndex = start;
    do {
      const token = FLOW_TOKEN.exec(this.text)?.[0];
      if (token === undefined || depth > DEEPEST_FLOW) throw NEEDS_FULL_READER;
      if (token.length === 1) depth += token === '[' || token === '{' ? 1 : -1;
    } while (depth > 0);
    const source = this.#take(start, FLOW_TOKEN.lastIndex);
    return source === '{}' ? {} : this.#readFragment(source);
  }
}
