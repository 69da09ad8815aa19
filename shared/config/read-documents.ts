import { decodeText } from '../kube/decode.ts';
import type { Json } from '../kube/json.ts';
import type { LocatedDocument } from '../kube/yaml/locate.ts';
import { readYamlDocuments } from '../kube/yaml/read.ts';
import type { Origin } from './document.ts';

export interface RawDocument {
  value: Json;
  /** Where the document starts. */
  line: number;
  origin: Origin;
}

/** Reads with the fast parser. The one that knows lines is loaded, and run once, only if an origin is asked. */
export function readDocuments(file: string, bytes: Uint8Array): RawDocument[] {
  const text = decodeText(bytes, file);
  let located: Promise<LocatedDocument[]> | undefined;
  const locate = async (index: number): Promise<LocatedDocument | undefined> => {
    located ??= import('../kube/yaml/locate.ts').then(({ locateDocuments }) => locateDocuments(text, file));
    return (await located)[index];
  };
  return readYamlDocuments(text, file).map(({ value, line }, index) => ({
    value,
    line,
    origin: { file, locate: () => locate(index) },
  }));
}
