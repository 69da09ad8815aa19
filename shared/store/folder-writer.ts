// A file is written as a draft and renamed into place. Anyone may delete a draft at any time, and its writer then
// starts again. That is how leftovers are cleared, and how a writer that lost the lock is kept from finishing.
import { randomBytes } from 'node:crypto';
import {
  closeSync,
  futimesSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  writevSync,
} from 'node:fs';
import { basename, dirname } from 'node:path';
import { LRUCache } from 'lru-cache';
import { errorCode, etagOf, statOf } from './disk.ts';
import { Flusher } from './folder-flush.ts';
import { withLock } from './folder-lock.ts';
import { ConflictError, type PutOptions } from './ports.ts';

const SCRATCH = '.lading';
const DRAFT = '.lading-draft-';
const ATTEMPTS = 20;
/** In seconds since the epoch. */
const STARTED_AT = Date.now() / 1000 - process.uptime();

/** The draft or its folder was deleted meanwhile, or it lies on another file system than its destination. */
const START_AGAIN = ['ENOENT', 'ENOTEMPTY', 'EXDEV'];

export function isDraft(name: string): boolean {
  return name.startsWith(DRAFT);
}

function writeNewFile(path: string, pieces: readonly Uint8Array[]): void {
  // Outputs and revisions hold Secrets.
  const file = openSync(path, 'wx', 0o600);
  try {
    const size = pieces.reduce((sum, piece) => sum + piece.length, 0);
    const written = size > 0 ? writevSync(file, pieces as Uint8Array[]) : 0;
    // A filling disk first cuts a write short, and gives its error at the next.
    if (written < size) writeFileSync(file, Buffer.concat(pieces).subarray(written));
    // The kernel's clock is too coarse to tell two quick writes apart in an etag.
    const now = STARTED_AT + process.uptime();
    futimesSync(file, now, now);
  } finally {
    closeSync(file);
  }
}

/** Replaces files under a root whole, beside any number of other writers. */
export class FolderWriter {
  readonly #root: string;
  readonly #flusher = new Flusher();
  readonly #id = randomBytes(8).toString('hex');
  #drafts = 0;
  /** Folders on another file system than the root. Their drafts are made in them. */
  readonly #mounted = new Set<string>();
  /** Folders for drafts that have been made and cleared. */
  readonly #opened = new Set<string>();
  /** Folders that were there at the last write. */
  readonly #present = new LRUCache<string, true>({ max: 100 });
  /** Folders whose own entries have been flushed. */
  readonly #lasting = new Set<string>();

  constructor(root: string) {
    this.#root = root;
  }

  /** Gives the new etag, or throws ConflictError. */
  async replace(key: string, pieces: readonly Uint8Array[], { expect, durable = false }: PutOptions): Promise<string> {
    const folder = dirname(key);
    for (let attempt = 1; ; attempt++) {
      const draftFolder = this.#mounted.has(folder) ? folder : SCRATCH;
      const draft = `${draftFolder}/${DRAFT}${this.#id}-${++this.#drafts}`;
      try {
        this.#open(draftFolder);
        writeNewFile(`${this.#root}/${draft}`, pieces);
        if (durable) await this.#flusher.file(`${this.#root}/${draft}`);
        // A file that is to be replaced has its folder.
        if (!expect) this.#makeFolder(folder);
        const etag = this.#moveIntoPlace(draft, key, expect);
        if (durable) await this.#flush(folder);
        return etag;
      } catch (error) {
        this.#discard(draft);
        this.#present.delete(folder);
        if (attempt === ATTEMPTS || !START_AGAIN.includes(errorCode(error))) throw error;
        if (errorCode(error) === 'EXDEV') this.#mounted.add(folder);
        else if (!statOf(`${this.#root}/${draftFolder}`)) this.#opened.delete(draftFolder);
      }
    }
  }

  #makeFolder(folder: string): void {
    if (this.#present.get(folder)) return;
    if (mkdirSync(`${this.#root}/${folder}`, { recursive: true })) this.#lasting.delete(folder);
    this.#present.set(folder, true);
  }

  /** The folder may itself be new, and so may those above it. */
  async #flush(folder: string): Promise<void> {
    const isLasting = folder === '.' || this.#lasting.has(folder);
    await Promise.all([this.#flusher.folder(`${this.#root}/${folder}`), isLasting || this.#flush(dirname(folder))]);
    this.#lasting.add(folder);
  }

  /** Killed processes leave drafts behind, and those may hold Secrets. */
  #open(draftFolder: string): void {
    if (this.#opened.has(draftFolder)) return;
    const path = `${this.#root}/${draftFolder}`;
    mkdirSync(path, { recursive: true });
    for (const name of readdirSync(path)) this.#discard(`${draftFolder}/${name}`);
    this.#opened.add(draftFolder);
  }

  #discard(draft: string): void {
    if (isDraft(basename(draft))) rmSync(`${this.#root}/${draft}`, { recursive: true, force: true });
  }

  #moveIntoPlace(draft: string, key: string, expect: PutOptions['expect']): string {
    const path = `${this.#root}/${key}`;
    const move = (): string => {
      renameSync(`${this.#root}/${draft}`, path);
      return etagOf(statSync(path));
    };
    if (expect === undefined) return move();
    const lock = {
      path: `${this.#root}/${SCRATCH}/lock`,
      holder: `for-${encodeURIComponent(draft)}`,
      sparePath: `${this.#root}/${SCRATCH}/${basename(draft)}-lock`,
      evict: (holder: string): void => this.#discard(decodeURIComponent(holder.replace(/^for-/, ''))),
    };
    return withLock(lock, () => {
      const current = statOf(path);
      if ((current ? etagOf(current) : null) !== expect) throw new ConflictError(key);
      return move();
    });
  }
}
