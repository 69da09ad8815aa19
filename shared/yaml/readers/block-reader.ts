// The fast reader, which splits a document at its block keys and items. It gives the same value as the full reader, or
// gives up.
import { type Json, type JsonMap, setKey } from '../../base/json.ts';
import { type Dialect, KUBERNETES } from '../dialect.ts';
import { countLineBreaks, UNUSUAL_CHARACTER } from '../source.ts';
import { LineScanner, NEEDS_FULL_READER } from './line-scanner.ts';

/** An entry of a map or list, with the text that gave it. */
export interface Block {
  name: string | number;
  /** From the key or dash to the end of the last line before the next node. */
  text: string;
  column: number;
  value: Json;
  inner: Block[] | undefined;
}

/** `record` fills the blocks from this document. `reuse` takes values from them where the text is the same. */
export interface Memory {
  mode: 'record' | 'reuse';
  blocks: Block[];
}

export interface BlockReading {
  value: Json;
  /** Counted from 0. */
  line: number;
  reusedLength: number;
}

const KEY =
  /(?:(?:[\w./$]|--?\w)(?:[^\s:]|:(?=\S)| +(?=[^\s:#])){0,500} ?|"[^"\\\n]{0,500}"|'[^'\n]{0,500}'):(?![^ \n])/y;
const DASH = /-(?![^ \n])/y;
const MARKER = /---(?![^ \n])/y;

/** A text that is read with a memory has not been split into documents, so it must also have no line that ends one. */
const UNUSUAL_OR_MARKER = new RegExp(`${UNUSUAL_CHARACTER.source}|\\ufeff|^(?:---|\\.\\.\\.)`, 'm');

const DEEPEST = 200;
const DEEPEST_REMEMBERED = 8;
/** After so many earlier keys that are not the one at hand, it is taken to be new. */
const MOST_KEYS_SKIPPED = 8;
/** `startsWith` is quicker to start than a comparison, and slower to go on. */
const LONGEST_PREFIX = 128;

function indexOfKey(blocks: readonly Block[], key: string, from: number): number {
  const end = Math.min(blocks.length, from + MOST_KEYS_SKIPPED);
  for (let index = from; index < end; index++) if (blocks[index]?.name === key) return index;
  return -1;
}

class BlockReader extends LineScanner {
  readonly #memory: Memory | undefined;
  /** Those of the collection that is being read: the ones to reuse, or the list to record them in. */
  #blocks: Block[] | undefined;
  #depth = 0;
  #checkedTo = 0;
  #reusedLength = 0;

  constructor(text: string, memory: Memory | undefined, dialect: Dialect) {
    super(text, dialect);
    this.#memory = memory;
    this.#blocks = memory?.blocks;
  }

  read(): BlockReading {
    const first = this.skipSpaces(0);
    if (this.text[0] === '-' && this.matchEnd(MARKER, 0) !== -1) this.finishLine(3);
    else if (this.endsLine(first)) this.finishLine(first);
    else this.position = this.column = first;
    const line = countLineBreaks(this.text.slice(0, this.position));
    const value = this.column === -1 ? null : this.#collection();
    if (value === undefined || this.column !== -1) throw NEEDS_FULL_READER;
    this.#checkCharacters(this.text.length);
    return { value, line, reusedLength: this.#reusedLength };
  }

  #checkCharacters(end: number): void {
    const unusual = this.#memory ? UNUSUAL_OR_MARKER : UNUSUAL_CHARACTER;
    if (end > this.#checkedTo && unusual.test(this.text.slice(this.#checkedTo, end))) throw NEEDS_FULL_READER;
  }

  /** The map or list that starts here, if one does. */
  #collection(): Json | undefined {
    if (this.#isDash(this.position)) return this.#list();
    const keyEnd = this.matchEnd(KEY, this.position);
    return keyEnd === -1 ? undefined : this.#map(keyEnd);
  }

  #map(firstKeyEnd: number): JsonMap {
    const { column, text, dialect } = this;
    const map: JsonMap = {};
    const earlier = this.#memory?.mode === 'reuse' ? this.#blocks : undefined;
    for (let next = 0, keyEnd = firstKeyEnd; ; keyEnd = -1) {
      let block = earlier?.[next];
      if (typeof block?.name === 'string' && this.#skips(block)) {
        setKey(map, block.name, block.value);
        next++;
      } else {
        if (keyEnd === -1) keyEnd = this.matchEnd(KEY, this.position);
        if (keyEnd === -1) break;
        const source = text.slice(this.position, keyEnd - 1);
        const key = source[0] === '"' || source[0] === "'" ? source.slice(1, -1) : dialect.resolveKey(source.trimEnd());
        if (key === undefined || (dialect.hasUniqueKeys && Object.hasOwn(map, key))) break;
        const index = earlier === undefined ? -1 : indexOfKey(earlier, key, next);
        block = index === -1 ? undefined : earlier?.[index];
        const value = block && index > next && this.#skips(block) ? block.value : this.#entry(key, keyEnd, block);
        setKey(map, key, value);
        if (typeof value !== 'object' || value === null) dialect.noteSpelling?.(map, key, this.spelling);
        if (block) next = index + 1;
      }
      if (this.column < column) return map;
      if (this.column > column) break;
    }
    throw NEEDS_FULL_READER;
  }

  #list(): Json[] {
    const { column } = this;
    const list: Json[] = [];
    const earlier = this.#memory?.mode === 'reuse' ? this.#blocks : undefined;
    do {
      const block = earlier?.[list.length];
      const isSame = typeof block?.name === 'number' && this.#skips(block);
      list.push(isSame ? block.value : this.#entry(list.length, this.position + 1, block));
    } while (this.column === column && this.#isDash(this.position));
    if (this.column > column) throw NEEDS_FULL_READER;
    return list;
  }

  #isDash(at: number): boolean {
    return this.text[at] === '-' && this.matchEnd(DASH, at) !== -1;
  }

  /** Reads the value that follows a key's colon or an item's dash. */
  #entry(name: string | number, afterIndicator: number, earlier?: Block): Json {
    const outer = this.#blocks;
    const { position, column } = this;
    const isRecording = outer !== undefined && this.#memory?.mode === 'record';
    if (++this.#depth > DEEPEST) throw NEEDS_FULL_READER;
    const inner = isRecording && this.#depth < DEEPEST_REMEMBERED ? [] : earlier?.inner;
    this.#blocks = inner;
    const value = this.#value(afterIndicator, column, typeof name === 'number');
    this.#blocks = outer;
    this.#depth--;
    if (!isRecording) return value;
    const text = this.text.slice(position, this.position - Math.max(this.column, 0));
    outer.push({ name, text, column, value, inner: inner?.length ? inner : undefined });
    return value;
  }

  /** Moves past the block if it stands here, and nothing after it can belong to it. */
  #skips({ name, text: lines, column }: Block): boolean {
    const { text, position } = this;
    const end = position + lines.length;
    if (column !== this.column || text[end - 1] !== '\n') return false;
    if (lines.length > LONGEST_PREFIX ? text.slice(position, end) !== lines : !text.startsWith(lines, position))
      return false;
    const next = this.skipSpaces(end);
    const nextColumn = end === text.length ? -1 : next - end;
    if (nextColumn > column || (nextColumn !== -1 && (this.endsLine(next) || text[next] === '\t'))) return false;
    // A list may stand at the same column as its key.
    if (nextColumn === column && typeof name === 'string' && this.#isDash(next)) return false;
    this.#checkCharacters(position);
    this.position = next;
    this.column = nextColumn;
    this.#checkedTo = next;
    this.#reusedLength += lines.length;
    return true;
  }

  #value(afterIndicator: number, parent: number, isItem: boolean): Json {
    const start = this.skipSpaces(afterIndicator);
    if (this.endsLine(start)) {
      this.finishLine(start);
      // A list may stand at the same column as its key.
      if (this.column === parent && !isItem && this.#isDash(this.position)) return this.#list();
      this.spelling = '';
      if (this.column <= parent) return null;
    } else if (isItem) {
      this.column += start - this.position;
      this.position = start;
    } else {
      return this.leaf(start, parent);
    }
    return this.#collection() ?? this.leaf(this.position, parent);
  }
}

/** Undefined for a document with anchors, tags, a fault or anything else out of the ordinary. */
export function readBlocks(text: string, memory?: Memory, dialect = KUBERNETES): BlockReading | undefined {
  try {
    return new BlockReader(text, memory, dialect).read();
  } catch (error) {
    // A pattern runs out of stack on a line of millions of words.
    if (error === NEEDS_FULL_READER || error instanceof RangeError) return undefined;
    throw error;
  }
}
