import type { KubeObject } from '../object.ts';
import { BlockWriter, type Collection, isFilledCollection } from './block-writer.ts';
import { checkOutputSize } from './output-size.ts';

/** The text of a map or list at one indentation. */
interface Written {
  indent: number;
  text: string;
  isFlat: boolean;
  bytes?: Uint8Array;
}

const DEEPEST_INDENT_KEPT = 10;
const SHORTEST_KEPT = 100;
/** Below this, a piece of its own costs more than encoding the text again. */
const SHORTEST_PIECE = 4096;

/** Writes whole files, and remembers by identity what the renders of a fleet share. Values must never change. */
export class ManifestWriter extends BlockWriter {
  readonly #written = new WeakMap<Collection, Written>();

  file(objects: readonly KubeObject[]): Uint8Array[] {
    const pieces: Uint8Array[] = [];
    let size = 0;
    let text = '';
    const add = (bytes: Uint8Array): void => {
      pieces.push(bytes);
      size += bytes.length;
    };
    for (const object of objects) {
      text += '---\n';
      for (const key of this.keysOf(object)) {
        const value = object[key.name];
        const large =
          key.label !== undefined && isFilledCollection(value ?? null) && this.#largeBytes(value as Collection);
        if (large) {
          add(Buffer.from(`${text}${key.label}\n${Array.isArray(value) ? '' : '  '}`));
          add(large);
          text = '';
        } else if (value !== undefined) {
          text += this.entry(key, value, 0);
        }
        checkOutputSize(size + text.length);
      }
    }
    if (text !== '') add(Buffer.from(text));
    checkOutputSize(size);
    return pieces;
  }

  /** The bytes of a top-level field that was written before and is large, such as a CRD's `spec`. */
  #largeBytes(value: Collection): Uint8Array | undefined {
    const written = this.#written.get(value);
    if (written?.indent !== (Array.isArray(value) ? 0 : 2) || written.text.length < SHORTEST_PIECE) return undefined;
    written.bytes ??= Buffer.from(written.text);
    return written.bytes;
  }

  override collection(value: Collection, indent: number): string {
    if (indent > DEEPEST_INDENT_KEPT) return super.collection(value, indent);
    const written = this.#written.get(value);
    if (written?.indent === indent) {
      // Joined strings are a tree until something reads them. Reading one now spares every later file the walk.
      written.isFlat ||= !Number.isNaN(written.text.charCodeAt(0));
      return written.text;
    }
    const text = super.collection(value, indent);
    if (text.length >= SHORTEST_KEPT) this.#written.set(value, { indent, text, isFlat: false });
    return text;
  }
}
