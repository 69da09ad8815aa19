import pMap from 'p-map';
import { LIMITS, MIB } from '../../base/limits.ts';
import { InputError } from '../../base/problem.ts';
import { type Bundle, bundleOf } from '../../bundle/bundle.ts';
import { checkUploadSize } from '../../bundle/upload.ts';
import { listAll, unreadableProblem } from '../../store/listing.ts';
import { ConflictError, type Entry, type ReadOnlyStore, type StoredObject, TooLargeError } from '../../store/ports.ts';
import { parseInputKey } from '../keys.ts';
import { digestOfParts } from '../records/record.ts';
import type { FleetInputs, Upload } from './port.ts';

function folderEtag(files: readonly Pick<Entry, 'key' | 'etag'>[]): string {
  return digestOfParts(files.map(({ key, etag }) => key + etag));
}

/** The uploads among the entries of a listing of `bundles/`. */
export function uploadsAmong({ folderBundles }: FleetInputs, entries: readonly Entry[]): Upload[] {
  const uploads = new Map<string, Upload>();
  for (const entry of entries) {
    const parsed = parseInputKey(entry.key);
    if (parsed?.folder !== 'bundles') continue;
    const { name: bundle, version, path } = parsed;
    if (path === undefined) uploads.set(entry.key, { ...entry, bundle, version });
    else if (folderBundles) {
      const key = entry.key.slice(0, -path.length);
      const folder = uploads.get(key) ?? { key, etag: '', size: 0, modified: 0, bundle, version, files: [] };
      folder.files?.push(entry);
      folder.size += entry.size;
      folder.modified = Math.max(folder.modified, entry.modified);
      uploads.set(key, folder);
    }
  }
  return [...uploads.values()].map((upload) => (upload.files ? { ...upload, etag: folderEtag(upload.files) } : upload));
}

async function listAnew(fleet: FleetInputs, bundle: string): Promise<Upload[]> {
  // No slash, so that one request also finds the names that `helm package` gives.
  const entries = await listAll(fleet.inputs, `bundles/${bundle}`);
  // Which versions there are is not known, and choosing among the others could be a downgrade.
  const closed = entries.find(({ key, unreadable }) => unreadable && key === `bundles/${bundle}/*`);
  if (closed) throw new InputError(unreadableProblem(closed.key));
  return uploadsAmong(fleet, entries).filter((upload) => upload.bundle === bundle);
}

export function listUploads(fleet: FleetInputs, bundle: string): Promise<Upload[]> {
  const { listings } = fleet;
  const listing =
    listings?.get(bundle) ??
    listAnew(fleet, bundle).catch((error: unknown) => {
      listings?.delete(bundle);
      throw error;
    });
  listings?.set(bundle, listing);
  return listing;
}

function tooLarge(what: string): InputError {
  return new InputError({ message: `the upload is past the limit of ${what}` });
}

/** Throws ConflictError if the object is not the one that was listed. */
async function readListed(store: ReadOnlyStore, { key, etag }: Entry, maxBytes: number): Promise<StoredObject> {
  const stored = await store.get(key, maxBytes).catch((error: unknown) => {
    throw error instanceof TooLargeError ? new ConflictError(key, { cause: error }) : error;
  });
  if (stored?.etag !== etag) throw new ConflictError(key);
  return stored;
}

/** The files of an upload, exactly as it was listed. */
export async function readUploadedFiles(store: ReadOnlyStore, upload: Upload): Promise<Bundle> {
  if (!upload.files) {
    checkUploadSize(upload.key, upload.size);
    const [{ body }, { readUpload }] = await Promise.all([
      readListed(store, upload, LIMITS.uploadBytes),
      import('../../bundle/archive.ts'),
    ]);
    return readUpload(upload.key.slice(upload.key.lastIndexOf('/') + 1), body);
  }
  if (upload.size > LIMITS.unpackedBytes) throw tooLarge(`${LIMITS.unpackedBytes / MIB} MiB unpacked`);
  if (upload.files.length > LIMITS.files) throw tooLarge(`${LIMITS.files} files`);
  const read = async (file: Entry): Promise<[string, Uint8Array]> => [
    file.key.slice(upload.key.length),
    (await readListed(store, file, LIMITS.unpackedBytes)).body,
  ];
  return bundleOf(await pMap(upload.files, read, { concurrency: 16 }), 'folder');
}
