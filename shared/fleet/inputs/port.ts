import { DocumentCache } from '../../config/document-cache.ts';
import { createDecryptor } from '../../secrets/sops/create-decryptor.ts';
import type { Decryptor } from '../../secrets/sops/decryptor.ts';
import type { Entry, Listing, ReadOnlyStore, StoredObject } from '../../store/ports.ts';
import type { UserDocument } from './documents.ts';

/** One version of a bundle as its user supplied it. A plain folder's key ends in a slash, and it lists its files. */
export interface Upload extends Entry {
  bundle: string;
  version: string;
  files?: Entry[];
}

/** By bundle. Jobs that run side by side share a listing that is still under way. */
export type UploadListings = Map<string, Promise<Upload[]>>;

/**
 * The files that users write, apart from lading's own records. Every Pipeline is one; `openInputs` makes one that
 * has no records, for a checkout or a Git revision.
 */
export interface FleetInputs {
  /** By bucket key: `targets/`, `values/`, `clusters/`, `bundles/` and the lock. */
  inputs: ReadOnlyStore;
  /** Whether `bundles/<name>/<version>/` may be a plain folder. On S3 its files would arrive one by one. */
  folderBundles: boolean;
  parsed: DocumentCache;
  /** For files that SOPS has encrypted. The default has no key. */
  decryptor: Decryptor;
  /** To use instead of listing uploads again. Whoever sets it must requeue what it made stale. */
  listings?: UploadListings;
}

/** Reads each document and listing once. Bundles are passed through, since the bundle library keeps what it needs. */
function remembering(store: ReadOnlyStore, atHand: readonly UserDocument[] = []): ReadOnlyStore {
  const documents = new Map<string, Promise<StoredObject | undefined>>(
    atHand.map((file) => [file.key, Promise.resolve(file)]),
  );
  const listings = new Map<string, Promise<Listing>>();
  return {
    get(key, maxBytes) {
      if (!/^(?:targets\/|values\/|clusters\/|[^/]+$)/.test(key)) return store.get(key, maxBytes);
      const reading = documents.get(key) ?? store.get(key, maxBytes);
      documents.set(key, reading);
      return reading;
    },
    list(prefix, options) {
      const request = JSON.stringify([prefix, options]);
      const listing = listings.get(request) ?? store.list(prefix, options);
      listings.set(request, listing);
      return listing;
    },
  };
}

/** For one piece of work that would read the same documents several times. Those at hand are not read again. */
export function readingOnce(fleet: FleetInputs, atHand: readonly UserDocument[]): FleetInputs {
  return { ...fleet, inputs: remembering(fleet.inputs, atHand) };
}

/** For files that are taken not to change while they are in use. Two versions of a fleet should share `parsed`. */
export function openInputs(
  store: ReadOnlyStore,
  { folderBundles = true, parsed = new DocumentCache(), decryptor = createDecryptor() }: Partial<FleetInputs> = {},
): FleetInputs {
  return { inputs: remembering(store), folderBundles, parsed, decryptor, listings: new Map() };
}
