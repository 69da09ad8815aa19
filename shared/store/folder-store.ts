import { accessSync, constants, readFileSync, rmSync, type Stats } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { LRUCache } from 'lru-cache';
import { MIB } from '../base/limits.ts';
import { InputError } from '../base/problem.ts';
import { sha256 } from '../base/text.ts';
import { etagOf, explained, isDenied, isSettled, statOf, unlessAbsent } from './disk.ts';
import { FolderWalk, isUsersFile, targetOrBrokenLink, UNREADABLE } from './folder-walk.ts';
import { FolderWriter } from './folder-writer.ts';
import { unreadableProblem } from './listing.ts';
import {
  type Entry,
  type Head,
  type Listing,
  type ListOptions,
  type PutOptions,
  type Store,
  type StoredObject,
  TooLargeError,
} from './ports.ts';

const SMALL_FILE_BYTES = 64 * 1024;
/** What remembering a file costs besides its bytes. */
const ENTRY_BYTES = 1024;
/** These records say all by being there, and every job asks for several, so `head` does not read them for a digest. */
const INDEX_PREFIX = 'uses/';

/**
 * A folder laid out like the bucket. A file is never seen half done, and any number of processes, containers and
 * threads may share the folder. All calls but flushes are synchronous inside, which costs far less than a thread
 * pool.
 */
export class FolderStore implements Store {
  readonly root: string;
  readonly #digests = new LRUCache<string, string>({ max: 1000 });
  /** A job reads its documents several times, to see that they still stand. */
  readonly #recent = new LRUCache<string, StoredObject>({
    maxSize: 4 * MIB,
    sizeCalculation: ({ body }) => body.length + ENTRY_BYTES,
  });
  readonly #walk: FolderWalk;
  readonly #writer: FolderWriter;

  constructor(root: string) {
    this.root = resolve(root);
    this.#walk = new FolderWalk(this.root);
    this.#writer = new FolderWriter(this.root);
  }

  async get(key: string, maxBytes = Number.POSITIVE_INFINITY): Promise<StoredObject | undefined> {
    return this.#reading(key, (path) => {
      if (key.endsWith(`/${UNREADABLE}`)) unlessAbsent(() => accessSync(dirname(path), constants.R_OK));
      const stats = targetOrBrokenLink(path);
      if (stats?.isSymbolicLink())
        throw new InputError({ code: 'broken-link', file: key, message: 'is a link to something that does not exist' });
      if (!stats?.isFile()) return undefined;
      if (stats.size > maxBytes) throw new TooLargeError(key, maxBytes);
      return this.#read(path, stats);
    });
  }

  async head(key: string): Promise<Head | undefined> {
    return this.#reading(key, (path) => {
      const stats = statOf(path);
      if (!stats?.isFile()) return undefined;
      const etag = etagOf(stats);
      if (key.startsWith(INDEX_PREFIX)) return { etag };
      const known = this.#digests.get(etag);
      if (known) return { etag, sha256: known };
      const stored = this.#read(path, stats);
      return stored && { etag, sha256: sha256(stored.body) };
    });
  }

  async put(key: string, body: Uint8Array | readonly Uint8Array[], options: PutOptions = {}): Promise<string> {
    const path = this.#pathOf(key);
    try {
      const etag = await this.#writer.replace(key, body instanceof Uint8Array ? [body] : body, options);
      if (options.sha256) this.#digests.set(etag, options.sha256);
      return etag;
    } catch (error) {
      throw explained(error, 'write', path);
    }
  }

  async list(prefix: string, { after = '', limit = 1000 }: ListOptions = {}): Promise<Listing> {
    const entries: Entry[] = [];
    this.#pathOf(`${prefix}x`);
    for (const entry of this.#walk.entries(prefix, after)) {
      if (entries.length === limit) return { entries, more: true };
      entries.push(entry);
    }
    return { entries, more: false };
  }

  async delete(key: string): Promise<void> {
    const path = this.#pathOf(key);
    try {
      rmSync(path, { force: true });
    } catch (error) {
      throw explained(error, 'write', path);
    }
  }

  /** The etag was taken first: if the file has been replaced since, a write that depends on it fails. */
  #read(path: string, stats: Stats): StoredObject | undefined {
    const etag = etagOf(stats);
    const known = this.#recent.get(path);
    if (known?.etag === etag) return known;
    const mayKeep = stats.size <= SMALL_FILE_BYTES && isSettled(stats);
    const stored = unlessAbsent(() => ({ body: readFileSync(path), etag }));
    if (stored && mayKeep) this.#recent.set(path, stored);
    return stored;
  }

  #pathOf(key: string): string {
    if (/(?:^|[/\\])\.{0,2}(?:[/\\]|$)|\0/.test(key)) throw new Error(`"${key}" cannot be a key in a folder`);
    return `${this.root}/${key}`;
  }

  #reading<Result>(key: string, read: (path: string) => Result): Result {
    const path = this.#pathOf(key);
    try {
      return read(path);
    } catch (cause) {
      if (isDenied(cause) && isUsersFile(key)) throw new InputError(unreadableProblem(key), { cause });
      throw explained(cause, 'read', path);
    }
  }
}
