import type { TargetChange } from '../../diff/changes.ts';
import { diffImages } from '../../diff/images.ts';
import { diffObjects } from '../../diff/objects.ts';
import { readableNodeObject } from '../../formats/node/output/readable.ts';
import type { KubeObject } from '../../kube/object.ts';
import { createMask, type Mask, secretsOf } from '../../secrets/secrets.ts';
import type { Revision, RevisionHeader } from '../records/revision.ts';
import { objectsOfRevision } from '../records/revision-objects.ts';

export interface OpenedRevision extends RevisionHeader {
  objects: readonly KubeObject[];
}

export function openRevision(revision: Revision): OpenedRevision {
  const { summary, outline, generated, supplied } = revision;
  return { summary, outline, generated, supplied, objects: objectsOfRevision(revision) };
}

/** An object as it is shown once masked. A node model's files are decoded, so the result must never be applied. */
export function readableObject(format: string, object: KubeObject): KubeObject {
  return format === 'node' ? readableNodeObject(object) : object;
}

/** lading 0.1, whose revisions have no outline, did not record all of a model's secrets, so those stay encoded. */
export function readable(revision: OpenedRevision): OpenedRevision {
  const { summary, outline, objects } = revision;
  const { format } = summary.provenance.bundle;
  return outline ? { ...revision, objects: objects.map((object) => readableObject(format, object)) } : revision;
}

/** The names that differ from target to target, and that anyone who may read a status sees. */
export function ownNamesOf(target: string, revisions: readonly RevisionHeader[]): string[] {
  return [
    target,
    ...revisions.flatMap(({ summary: { provenance } }) => [provenance.namespace, provenance.releaseName]),
  ];
}

/** What one render knows to be secret. */
type SecretSources = Pick<OpenedRevision, 'objects' | 'supplied' | 'generated'>;

/** Hides all that any of the renders holds secret. A Secret that repeats a public name does not hide that name. */
export function maskOfRenders(renders: readonly SecretSources[], publicNames: readonly string[]): Mask {
  const objects = renders.flatMap((render) => render.objects);
  const supplied = renders.flatMap((render) => render.supplied ?? []);
  const generated = renders.flatMap((render) => render.generated?.secrets ?? []);
  return createMask([...secretsOf(objects, supplied), ...generated].filter((secret) => !publicNames.includes(secret)));
}

export function maskOfRevisions(target: string, revisions: readonly OpenedRevision[]): Mask {
  const bundles = revisions.map(({ summary }) => summary.provenance.bundle.name);
  return maskOfRenders(revisions, [...ownNamesOf(target, revisions), ...bundles]);
}

export function diffRevisions(
  target: string,
  before: OpenedRevision | undefined,
  after: OpenedRevision,
  yaml = false,
): Pick<TargetChange, 'images' | 'objects'> {
  const [had, has] = [before && readable(before), readable(after)];
  const mask = maskOfRevisions(target, had ? [had, has] : [has]);
  const sides = [had?.objects ?? [], has.objects] as const;
  return { images: diffImages(...sides, mask), objects: diffObjects(...sides, { mask, yaml }) };
}
