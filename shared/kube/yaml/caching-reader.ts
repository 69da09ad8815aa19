import { LRUCache } from 'lru-cache';
import { MIB } from '../limits.ts';
import { type BlockReading, type Blocks, readBlocks } from './block-reader.ts';
import { readYamlDocuments, type YamlDocument } from './read.ts';

/** One document as it once came out, for later ones to be compared with. */
interface Sample {
  text: string;
  reading: BlockReading;
  blocks: Blocks;
  poorMatches: number;
}

/** `piece` tells apart the texts of a caller that cuts a file into documents itself. */
export type CachingReader = (text: string, file: string, piece?: number) => YamlDocument[];

/** A sample that matches poorly this often in a row was not typical, and the next document replaces it. */
const MOST_POOR_MATCHES = 16;
/** What a sample costs besides its text, in characters. */
const SAMPLE_OVERHEAD = 200;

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

  function readDocument(text: string, place: string): BlockReading | undefined {
    const sample = samples.get(place);
    if (sample?.text === text) return sample.reading;
    if (sample === undefined || sample.poorMatches >= MOST_POOR_MATCHES) {
      const blocks: Blocks = new Map();
      const reading = readBlocks(text, { mode: 'record', blocks });
      if (reading !== undefined) samples.set(place, { text, reading, blocks, poorMatches: 0 });
      return reading;
    }
    const reading = readBlocks(text, { mode: 'reuse', blocks: sample.blocks });
    sample.poorMatches = (reading?.reusedLength ?? 0) < text.length / 8 ? sample.poorMatches + 1 : 0;
    return reading;
  }

  return (text, file, piece = 0) =>
    readYamlDocuments(text, file, {
      blockReader: (document, index) => readDocument(document, `${piece} ${index} ${file}`),
    });
}
