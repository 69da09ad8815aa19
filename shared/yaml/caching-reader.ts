import { LRUCache } from 'lru-cache';
import { MIB } from '../base/limits.ts';
import { readYamlDocuments, type YamlDocument } from './read.ts';
import { type Block, type BlockReading, readBlocks } from './readers/block-reader.ts';
import { normalise } from './source.ts';

/** An earlier text and its parsed blocks, which later texts are compared with. */
interface Sample {
  text: string;
  documents: readonly YamlDocument[];
  blocks: Block[];
  poorMatches: number;
}

/** A caller that splits a file into documents itself numbers them with `piece`, so that each is cached separately. */
export type CachingReader = (text: string, file: string, piece?: number) => readonly YamlDocument[];

/** A sample that matches poorly this often in a row was not typical, and the next text replaces it. */
const MOST_POOR_MATCHES = 16;
const POOR_SHARE = 1 / 8;
/** What a sample costs besides its text, in characters. */
const SAMPLE_OVERHEAD = 200;

/** The block reader takes a text of one ordinary document. Any other is read in the usual way. */
function documentsOf(reading: BlockReading | undefined, text: string, file: string): YamlDocument[] {
  if (reading === undefined) return readYamlDocuments(text, file);
  return reading.value === null ? [] : [{ value: reading.value, line: reading.line + 1 }];
}

function takeSample(text: string, file: string): Sample {
  const blocks: Block[] = [];
  const reading = readBlocks(normalise(text), { mode: 'record', blocks });
  // What was recorded of a text that the block reader then gave up on cannot be trusted.
  return { text, documents: documentsOf(reading, text, file), blocks: reading ? blocks : [], poorMatches: 0 };
}

function readLike(sample: Sample, text: string, file: string): YamlDocument[] {
  const reading = readBlocks(normalise(text), { mode: 'reuse', blocks: sample.blocks });
  sample.poorMatches = (reading?.reusedLength ?? 0) < text.length * POOR_SHARE ? sample.poorMatches + 1 : 0;
  return documentsOf(reading, text, file);
}

/**
 * `readYamlDocuments` for a file that is read again and again with small changes, as a template's output is.
 * A block whose text is what it was before is not parsed, and gives the very same value, which must not be changed.
 * Samples are kept for at most `mostCharacters` of text.
 */
export function createCachingReader(mostCharacters = 16 * MIB): CachingReader {
  const samples = new LRUCache<string, Sample>({
    maxSize: mostCharacters,
    sizeCalculation: ({ text }) => text.length + SAMPLE_OVERHEAD,
  });
  return (text, file, piece = 0) => {
    const place = `${piece} ${file}`;
    const sample = samples.get(place);
    if (sample?.text === text) return sample.documents;
    if (sample !== undefined && sample.poorMatches < MOST_POOR_MATCHES) return readLike(sample, text, file);
    const fresh = takeSample(text, file);
    samples.set(place, fresh);
    return fresh.documents;
  };
}
