import type { Json } from '../base/json.ts';
import { InputError } from '../base/problem.ts';
import type { Dialect } from './dialect.ts';
import { ParseBudget } from './parse-budget.ts';
import { readBlocks } from './readers/block-reader.ts';
import { type ReadOptions, readFully } from './readers/full-reader.ts';
import { readJsonValues } from './readers/json-reader.ts';
import { type DocumentSource, normalise, splitDocuments } from './source.ts';
import { type AliasBudget, newAliasBudget } from './tree.ts';

export interface YamlDocument {
  value: Json;
  /** The line of its first key or item. */
  line: number;
}

export interface DocumentOptions {
  /** Pass one budget for all the files of a bundle. */
  aliases?: AliasBudget;
  /** Default: KUBERNETES. In any other, JSON is read as the YAML that it also is. */
  dialect?: Dialect;
}

/** Reads a document that the block reader gave up on. */
function readOtherwise({ text, line }: DocumentSource, file: string, options: ReadOptions): YamlDocument[] {
  const values = options.dialect ? undefined : readJsonValues(text, line);
  if (values !== undefined) return values;
  const outcome = readFully(text, options);
  if ('fault' in outcome) throw new InputError({ file, line: line + outcome.line, message: outcome.fault });
  return [{ value: outcome.value, line: line + outcome.line }];
}

/** Every document of a YAML or JSON text that is not empty. Errors name the line and quote nothing. */
export function readYamlDocuments(text: string, file: string, options: DocumentOptions = {}): YamlDocument[] {
  const { aliases = newAliasBudget(), dialect } = options;
  // JSON comes before line breaks are normalised, since U+0085 is not one in a JSON string.
  const documents = dialect ? [] : (readJsonValues(text, 1) ?? []);
  if (documents.length > 0) return documents;
  for (const source of splitDocuments(normalise(text))) {
    const quick = readBlocks(source.text, undefined, dialect);
    const found = quick
      ? [{ value: quick.value, line: source.line + quick.line }]
      : readOtherwise(source, file, { aliases, dialect });
    for (const document of found) if (document.value !== null) documents.push(document);
  }
  return documents;
}

/** The first document, or null if it is empty. Like Go, it never looks at what follows. */
export function readYaml(text: string, file: string): Json {
  new ParseBudget().spend(file, text);
  const [source] = splitDocuments(normalise(text));
  if (source === undefined) return null;
  const document =
    readBlocks(source.text) ?? readOtherwise(source, file, { aliases: newAliasBudget(), ignoresRest: true })[0];
  return document?.value ?? null;
}
