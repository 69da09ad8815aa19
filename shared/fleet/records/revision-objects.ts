import { MIB } from '../../base/limits.ts';
import type { KubeObject } from '../../kube/object.ts';
import { createCachingReader } from '../../yaml/caching-reader.ts';
import { textOf } from './record.ts';
import type { Revision } from './revision.ts';

/** The writer indents all that is inside an object, so this occurs only between two. */
const SEPARATOR = '\n---\n';

/** What the revisions of a bundle share, above all its CRDs, is parsed once, and is then the same value in each. */
const readDocument = createCachingReader(8 * MIB);

/** For each object of a revision, in the output's order, a function that parses it. */
export function objectReadersOf({ summary, pieces }: Revision): (() => KubeObject)[] {
  const { name, version } = summary.provenance.bundle;
  const output = Buffer.concat(pieces);
  const documents: Buffer[] = [];
  for (let start = 0; start < output.length; ) {
    const end = output.indexOf(SEPARATOR, start) + 1 || output.length;
    documents.push(output.subarray(start + SEPARATOR.length - 1, end));
    start = end;
  }
  const file = `a revision of ${name} ${version}`;
  return documents.map((bytes, index) => () => readDocument(textOf(bytes), file, index)[0]?.value as KubeObject);
}

export function objectsOfRevision(revision: Revision): KubeObject[] {
  return objectReadersOf(revision).map((read) => read());
}
