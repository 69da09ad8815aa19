// A preview's records. All of them lie under `previews/<id>/`, which expires.

import { parseExactJson, stringifyExactJson } from '../../base/exact-json.ts';
import type { Json } from '../../base/json.ts';
import type { Problem } from '../../base/problem.ts';
import { sha256 } from '../../base/text.ts';
import { OUTCOMES, type Outcome, type TargetChange } from '../../diff/changes.ts';
import { likenessOf } from '../../diff/likeness.ts';
import { listAll } from '../../store/listing.ts';
import type { Entry, Store } from '../../store/ports.ts';
import type { Upload } from '../inputs/port.ts';
import { PREFIX } from '../keys.ts';
import { decodeJsonRecord, decodeRecord, encodeRecord, textOf, unlessDamaged } from '../records/record.ts';
import { blankStatus, readStatus, type Status } from '../records/status.ts';

export const PREVIEW_LIFE_MS = 24 * 60 * 60 * 1000;

export interface PreviewRecord {
  id: string;
  /** `running` once its targets are known and queued. It is done when each of them has a result. */
  phase: 'created' | 'started' | 'running' | 'failed';
  fileName: string;
  /** Whether the file is an archive of a fleet's inputs, and not a bundle. */
  fleet?: boolean;
  bundle?: string;
  /** Without one, every target of the bundle is previewed. */
  version?: string;
  selector?: string;
  /** The only target to cover. */
  target?: string;
  /** Whether to cover targets whose version or range would not take the upload. */
  promoted?: boolean;
  /** Whether results hold each object's YAML, as they do unless this is false. */
  yaml?: boolean;
  /** The file, as it was when the preview started. */
  upload?: Entry;
  total: number;
  problems: Problem[];
  warnings?: Problem[];
  /** For a bundle, a digest of what its results rest on. */
  basis?: string;
  expiresAt: string;
}

export interface PreviewGroup {
  outcome: Outcome;
  targets: string[];
}

/** The likeness of a result that stands in for a job that may never finish. Any other result replaces it. */
export const PROVISIONAL = 'provisional';

export const previewKeys = {
  record: (id: string): string => `${PREFIX.previews}${id}/preview.json`,
  uploads: (id: string): string => `${PREFIX.previews}${id}/upload/`,
  inputs: (id: string): string => `${PREFIX.previews}${id}/inputs/`,
  caches: (id: string): string => `${PREFIX.previews}${id}/caches/`,
  results: (id: string): string => `${PREFIX.previews}${id}/results/`,
};

export function uploadOf({ upload, bundle = '', version = 'preview' }: PreviewRecord): Upload {
  return { ...(upload as Entry), bundle, version };
}

export async function statusOrBlank(store: Store, target: string): Promise<Status> {
  return (await unlessDamaged(readStatus(store, target)))?.status ?? blankStatus(target);
}

export async function readPreview(store: Store, id: string): Promise<PreviewRecord | undefined> {
  const key = previewKeys.record(id);
  const stored = await store.get(key);
  return stored && decodeJsonRecord<PreviewRecord>(key, stored.body);
}

export async function writePreview(store: Store, preview: PreviewRecord): Promise<void> {
  await store.put(previewKeys.record(preview.id), encodeRecord(preview));
}

/** A result's key names its group, so that polling lists keys and reads no result. */
export async function writeResult(
  store: Store,
  id: string,
  result: TargetChange,
  likeness = sha256(likenessOf(result)).slice(0, 16),
): Promise<void> {
  const body = Buffer.from(stringifyExactJson(result as unknown as Json));
  await store.put(`${previewKeys.results(id)}${result.target}/${result.outcome}-${likeness}`, encodeRecord({}, [body]));
}

/** The group of each target that has a result, as `<outcome>-<likeness>`. */
async function groupsByTarget(store: Store, id: string, under = ''): Promise<Map<string, string>> {
  const prefix = previewKeys.results(id);
  const groups = new Map<string, string>();
  for (const { key } of await listAll(store, prefix + under)) {
    const [target = '', group = ''] = key.slice(prefix.length).split('/');
    if (!groups.has(target) || !group.endsWith(PROVISIONAL)) groups.set(target, group);
  }
  return groups;
}

export async function readResult(store: Store, id: string, target: string): Promise<TargetChange | undefined> {
  const group = (await groupsByTarget(store, id, `${target}/`)).get(target);
  const key = `${previewKeys.results(id)}${target}/${group}`;
  const stored = group === undefined ? undefined : await store.get(key);
  const result = stored && (parseExactJson(textOf(decodeRecord(key, stored.body).payload)) as unknown as TargetChange);
  // A result of format version 1 lists no images.
  return result && { ...result, images: result.images ?? [] };
}

/** The groups so far, by outcome and then largest first. */
export async function readGroups(store: Store, id: string): Promise<PreviewGroup[]> {
  const groups = new Map<string, PreviewGroup>();
  for (const [target, name] of await groupsByTarget(store, id)) {
    const group = groups.get(name) ?? { outcome: name.slice(0, name.indexOf('-')) as Outcome, targets: [] };
    group.targets.push(target);
    groups.set(name, group);
  }
  const rank = ({ outcome }: PreviewGroup): number => OUTCOMES.indexOf(outcome);
  return [...groups.values()].sort(
    (left, right) => rank(left) - rank(right) || right.targets.length - left.targets.length,
  );
}

/** The ids of the previews that were started and still lack results. */
export async function unfinishedPreviews(store: Store, now: string): Promise<string[]> {
  const entries = await listAll(store, PREFIX.previews);
  const ids = new Set(entries.map(({ key }) => key.slice(PREFIX.previews.length).split('/')[0] ?? ''));
  const unfinished: string[] = [];
  for (const id of ids) {
    const preview = await unlessDamaged(readPreview(store, id));
    if (!preview?.upload || preview.phase === 'failed' || preview.expiresAt < now) continue;
    if (preview.phase === 'started' || (await groupsByTarget(store, id)).size < preview.total) unfinished.push(id);
  }
  return unfinished;
}
