import { listAll } from '../../store/listing.ts';
import type { Entry, Listing, ListOptions } from '../../store/ports.ts';
import { PULLED_PREFIX } from '../inputs/pulled.ts';
import { INPUT_FOLDERS, PREFIX } from '../keys.ts';
import type { Pipeline } from '../pipeline.ts';
import { type Read, type Version, versionOfKey, versionOfPage } from '../reconcile/read-log.ts';
import { syncKeys } from '../sync/keys.ts';

export const INPUT_PREFIXES = INPUT_FOLDERS.map((folder) => `${folder}/`);
const ALL_INPUT_PREFIXES = [...INPUT_PREFIXES, PULLED_PREFIX];
const RECORD_PREFIXES = [PREFIX.status, PREFIX.rendered, PREFIX.uses, PREFIX.pushes, syncKeys.state];

/** The position of the first entry that is not before the key. */
function positionOf(entries: readonly Entry[], key: string): number {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((entries[middle] as Entry).key < key) low = middle + 1;
    else high = middle;
  }
  return low;
}

function pageOf(entries: readonly Entry[], prefix: string, { after = '', limit = 1000 }: ListOptions): Listing {
  const start = positionOf(entries, after < prefix ? prefix : `${after}\0`);
  const found = entries.slice(start, start + limit + 1).filter(({ key }) => key.startsWith(prefix));
  return { entries: found.slice(0, limit), more: found.length > limit };
}

/** The bucket as one sweep sees it. Each prefix is listed when it is first needed, and once. */
export class Listings {
  readonly #pipeline: Pipeline;
  readonly #listed = new Map<string, Promise<Entry[]>>();
  readonly #pages = new Map<string, Version>();

  constructor(pipeline: Pipeline) {
    this.#pipeline = pipeline;
  }

  entries(prefix: string): Promise<Entry[]> {
    const { inputs, store } = this.#pipeline;
    const listed = this.#listed.get(prefix) ?? listAll(ALL_INPUT_PREFIXES.includes(prefix) ? inputs : store, prefix);
    this.#listed.set(prefix, listed);
    return listed;
  }

  /** What a read would give, or undefined if it is of something that a sweep does not list. */
  async versionOf(read: Read): Promise<Version | undefined> {
    const start = typeof read === 'string' ? read : read.prefix;
    const isAbove = (prefix: string): boolean => start.startsWith(prefix);
    const prefix = ALL_INPUT_PREFIXES.find(isAbove) ?? RECORD_PREFIXES.find(isAbove);
    if (prefix === undefined) return undefined;
    const entries = await this.entries(prefix);
    if (typeof read === 'string') {
      const entry = entries[positionOf(entries, read)];
      return versionOfKey(read, entry?.key === read ? entry.etag : undefined);
    }
    const id = JSON.stringify(read);
    const version = this.#pages.get(id) ?? versionOfPage(pageOf(entries, read.prefix, read));
    this.#pages.set(id, version);
    return version;
  }
}
