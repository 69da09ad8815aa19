import type { Owner } from '../../config/resolved-target.ts';
import type { Generated } from '../../formats/format.ts';
import type { SuppliedSecret } from '../../secrets/secrets.ts';
import type { Store } from '../../store/ports.ts';
import type { Source } from '../inputs/bundle-library.ts';
import { keys } from '../keys.ts';
import { DamagedRecordError, decodeRecord, digestOfParts, encodeRecord } from './record.ts';
import { packSegments, type Segment, unpackSegments } from './segments.ts';

/** What made a render. */
export interface Provenance {
  bundle: Source & { name: string; version: string };
  /** SHA-256 by key, of the Target, its values files and its cluster profile. */
  documents: Record<string, string>;
  /** The Git commit that was synced, and whether the documents differed from those in it. */
  commit?: string;
  modified?: boolean;
  renderer: string;
  namespace: string;
  releaseName: string;
  owner?: Owner;
}

/** All of a revision that may be shown to someone who may not read secrets. */
export interface RevisionSummary {
  revision: number;
  /** Names exactly one render. Two renders can compete for one number, but never share an id. */
  id: string;
  /** The revision that was served until this one, which after a rollback is not the one numbered before it. */
  replaces?: number;
  createdAt: string;
  objects: number;
  size: number;
  sha256: string;
  provenance: Provenance;
  hasGenerated: boolean;
}

/** What the guards know of a revision without parsing its output. */
export interface Outline {
  /** The identity of each object, in the output's order. */
  objects: string[];
  /** The identities of those that are hooks. */
  hooks?: string[];
  /** By identity, a digest of the fields that guards compare, for the objects that have any. */
  digests?: Record<string, string>;
  /** By a CRD's identity, those of its versions that are or have been its storage version. */
  storedVersions?: Record<string, string[]>;
  /** The bundle's files that objects or values came from. */
  files?: string[];
  /** By identity, what each Secret that a patch, prefix or hash has renamed was called at first. */
  originalIdentities?: Record<string, string>;
}

/** How a revision came to be stored, which is what a lost status is rebuilt from. */
export interface Origin {
  /** That of the status which it was rendered from. */
  generation: number;
  /** Whether it was stored to wait for approval. */
  wasHeld: boolean;
}

export interface RevisionHeader {
  summary: RevisionSummary;
  /** Absent from a revision of format version 1, whose output the guards parse instead. */
  outline?: Outline;
  /** Absent from a revision of format version 1, like `postRender`. */
  origin?: Origin;
  /** A digest of the Target's post-render chain. */
  postRender?: string;
  generated?: Generated;
  /** Kept so that diffs can still hide these once the values files have changed. */
  supplied?: SuppliedSecret[];
}

/** One immutable record, so that generated values are stored before, or with, the output that uses them. */
export interface Revision extends RevisionHeader {
  readonly pieces: readonly Uint8Array[];
}

export async function writeRevision(
  store: Store,
  target: string,
  revision: Revision,
  { durable = false } = {},
): Promise<void> {
  const { pieces, ...header } = revision;
  const { segments, payload } = packSegments(pieces);
  await store.put(keys.revision(target, header.summary.id), encodeRecord({ ...header, segments }, payload), {
    durable,
  });
}

const VALUES_PREFIX = 'values-';

/** The id of a record that holds generated values and no output. */
export function valuesId({ record }: Generated): string {
  return VALUES_PREFIX + digestOfParts(record).slice(0, 16);
}

export function isValuesId(id: string): boolean {
  return id.startsWith(VALUES_PREFIX);
}

export async function writeGenerated(store: Store, target: string, generated: Generated): Promise<void> {
  await store.put(keys.revision(target, valuesId(generated)), encodeRecord({ generated }), { durable: true });
}

export async function readRevision(store: Store, target: string, id: string): Promise<Revision | undefined> {
  const key = keys.revision(target, id);
  const stored = await store.get(key);
  if (!stored) return undefined;
  const { header, payload } = decodeRecord<RevisionHeader & { segments: Segment[] }>(key, stored.body);
  const { summary, outline, origin, postRender, generated, supplied, segments } = header;
  if (segments.reduce((sum, [size]) => sum + size, 0) !== payload.length) throw new DamagedRecordError(key);
  return {
    summary,
    outline,
    origin,
    postRender,
    generated,
    supplied,
    // A render needs only the header of the revision before it.
    get pieces(): Uint8Array[] {
      return unpackSegments(segments, payload);
    },
  };
}

/** The generated values of a record, which need not be whole otherwise. */
export async function readGenerated(store: Store, target: string, id: string): Promise<Generated | undefined> {
  const key = keys.revision(target, id);
  const stored = await store.get(key);
  return stored && decodeRecord<Partial<RevisionHeader>>(key, stored.body).header.generated;
}
