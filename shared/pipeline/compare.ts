import { diffObjects, type ObjectDiff } from '../kube/diff.ts';
import type { KubeObject } from '../kube/object.ts';
import { createMask, type Mask, secretsOf } from '../kube/secrets.ts';
import { objectsOfRevision, type Revision, type RevisionHeader } from './revision.ts';

export interface OpenedRevision extends RevisionHeader {
  objects: readonly KubeObject[];
}

export function openRevision(revision: Revision): OpenedRevision {
  return { ...revision, objects: objectsOfRevision(revision) };
}

/** The names that differ from target to target, and that anyone who may read a status sees. */
export function ownNamesOf(target: string, revisions: readonly RevisionHeader[]): string[] {
  return [
    target,
    ...revisions.flatMap(({ summary: { provenance } }) => [provenance.namespace, provenance.releaseName]),
  ];
}

/** Hides all that any of the revisions holds secret. A Secret that repeats a public name does not hide that name. */
export function maskOfRevisions(target: string, revisions: readonly OpenedRevision[]): Mask {
  const bundles = revisions.map(({ summary }) => summary.provenance.bundle.name);
  const names = new Set([...ownNamesOf(target, revisions), ...bundles]);
  const objects = revisions.flatMap((revision) => revision.objects);
  const supplied = revisions.flatMap((revision) => revision.supplied ?? []);
  const generated = revisions.flatMap((revision) => revision.generated?.secrets ?? []);
  return createMask([...secretsOf(objects, supplied), ...generated].filter((secret) => !names.has(secret)));
}

export function diffRevisions(
  target: string,
  before: OpenedRevision | undefined,
  after: OpenedRevision,
  yaml = false,
): ObjectDiff[] {
  const mask = maskOfRevisions(target, before ? [before, after] : [after]);
  return diffObjects(before?.objects ?? [], after.objects, { mask, yaml });
}
