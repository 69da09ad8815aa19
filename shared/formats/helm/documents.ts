import { isMap, type Json, type JsonMap, valueAt } from '../../base/json.ts';
import { InputError, type Problem } from '../../base/problem.ts';
import { objectsOfDocument } from '../../kube/manifests.ts';
import { HOOK_ANNOTATION, withMetadata } from '../../kube/metadata.ts';
import type { SourcedObject } from '../../kube/object.ts';
import { mapObjects } from '../../kube/object.ts';
import { createCachingReader } from '../../yaml/caching-reader.ts';
import type { OutputProblem } from '../format.ts';

/** One document of a template's output. */
export interface Manifest {
  /** As Helm sorts it: a List is not yet flattened. */
  kind: string;
  isHook: boolean;
  objects: SourcedObject[];
  warnings: Problem[];
  /** The same document without its trailing blanks, where those may belong to a block scalar. */
  trimmed?(): Manifest[];
}

/** The output of one template. It is parsed when first asked for, which throws InputError if it is broken. */
export interface RenderedFile {
  name: string;
  text: string;
  manifests(): Manifest[];
  objects(): SourcedObject[];
}

const HOOK_EVENTS = /^(?:(?:pre|post)-(?:install|upgrade|rollback|delete)|test|test-success)$/;
const BLANKS = /[ \t\r\n\f]*/y;

/** Helm deletes what a missing key prints from each finished file and `tpl` result, but not from an `include`. */
export function withoutNoValue(text: string): string {
  return text.includes('<no value>') ? text.replaceAll('<no value>', '') : text;
}

function afterBlanks(text: string, start: number): number {
  BLANKS.lastIndex = start;
  BLANKS.test(text);
  return BLANKS.lastIndex;
}

function beforeBlanks(text: string, start: number, end: number): number {
  let at = end;
  while (at > start && ' \t\r\n\f'.includes(text.charAt(at - 1))) at--;
  return at;
}

/** The line break before the next `---` that starts a line, or -1. Dashes are rarer than line breaks to search for. */
function nextCut(text: string, from: number): number {
  let at = text.indexOf('---', from + 1);
  while (at !== -1 && text[at - 1] !== '\n') at = text.indexOf('---', at + 1);
  return Math.max(at - 1, -1);
}

/** Helm cuts at every `---` that starts a line, whatever follows it, and takes the blanks around it too. */
function piecesOf(text: string): { start: number; end: number }[] {
  const pieces = [];
  let start = afterBlanks(text, 0);
  if (text.startsWith('---', start)) start = afterBlanks(text, start + 3);
  while (start < text.length) {
    const cut = nextCut(text, start);
    pieces.push({ start, end: cut < 0 ? text.length : beforeBlanks(text, start, cut) });
    start = cut < 0 ? text.length : afterBlanks(text, cut + 4);
  }
  return pieces;
}

/** Turns the output of a chart's templates into objects. What comes out the same for two targets is parsed once. */
export class OutputReader {
  readonly #read = createCachingReader();
  readonly #latest = new Map<string, { printed: string; file: RenderedFile }>();

  /** `key` tells apart the outputs of a template that runs more than once. */
  file(name: string, printed: string, key = name): RenderedFile {
    const latest = this.#latest.get(key);
    if (latest?.printed === printed) return latest.file;
    const text = withoutNoValue(printed);
    let parsed: Manifest[] | undefined;
    const manifests = (): Manifest[] => {
      parsed ??= piecesOf(text).flatMap(({ start, end }, index) => this.#readPiece(name, text, start, end, index));
      return parsed;
    };
    const file = { name, text, manifests, objects: () => manifests().flatMap(({ objects }) => objects) };
    this.#latest.set(key, { printed, file });
    return file;
  }

  #readPiece(file: string, text: string, start: number, end: number, index: number): Manifest[] {
    const piece = text.slice(start, end);
    let values: Json[];
    try {
      // A slice shares the text's memory, where joining would copy a CRD of a megabyte.
      const lines = text[end] === '\n' ? text.slice(start, end + 1) : `${piece}\n`;
      values = this.#read(lines, file, index).map(({ value }) => value);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const linesBefore = text.slice(0, start).split('\n').length - 1;
      throw new InputError(error.problems.map((problem) => inOutput(problem, piece, linesBefore)));
    }
    const manifests = values.map((value) => manifestOf(value, file));
    if (manifests.length !== 1) return manifests;
    const trimmed = (): Manifest[] => {
      const bare = beforeBlanks(text, start, end);
      const matters = bare < end && (/[^\n]/.test(text.slice(bare, end)) || /[|>]\d?\+/.test(piece));
      return matters ? this.#readPiece(file, text, start, bare, index) : manifests;
    };
    return manifests.map((manifest) => ({ ...manifest, trimmed }));
  }
}

/** A line of the output is not that line of the template. */
function inOutput({ file, line, message }: Problem, text: string, linesBefore: number): Problem | OutputProblem {
  if (line === undefined) return { file, message: `gives invalid YAML: ${message}` };
  const badLine = line + linesBefore;
  return {
    file,
    message: `gives invalid YAML at line ${badLine} of its output: ${message}`,
    output: () => ({ text, firstLine: linesBefore + 1, badLine }),
  };
}

/** Helm reads its own annotations from the document, so those of a List hold for each of its items. */
function withListAnnotations(items: SourcedObject[], list: JsonMap): SourcedObject[] {
  const annotations = valueAt(list, 'metadata', 'annotations');
  const forHelm = Object.entries(isMap(annotations) ? annotations : {}).filter(([key]) => key.startsWith('helm.sh/'));
  if (forHelm.length === 0) return items;
  return mapObjects(items, (item) => withMetadata(item, 'annotations', Object.fromEntries(forHelm)));
}

function manifestOf(value: Json, file: string): Manifest {
  if (!isMap(value)) throw new InputError({ file, message: 'gives a YAML document that is not a map' });
  const hook = valueAt(value, 'metadata', 'annotations', HOOK_ANNOTATION);
  const manifest: Manifest = { kind: String(value.kind), isHook: hook !== undefined, objects: [], warnings: [] };
  const events = hook === undefined ? [] : String(hook).toLowerCase().split(',');
  if (events.every((event) => HOOK_EVENTS.test(event.trim()))) {
    const objects = objectsOfDocument(value, { file }, manifest.warnings);
    manifest.objects = objects[0]?.object === value ? objects : withListAnnotations(objects, value);
  } else {
    manifest.warnings.push({
      file,
      message: `skipped a ${manifest.kind} whose helm.sh/hook is one that Helm does not know`,
    });
  }
  return manifest;
}
