import { once } from '../../base/once.ts';
import type { KubeObject } from '../../kube/object.ts';
import type { Outline, Revision } from '../records/revision.ts';
import { objectReadersOf, objectsOfRevision } from '../records/revision-objects.ts';
import { outlineOfObjects } from './outline.ts';

/** The objects being served. Each is parsed only if a guard asks for it. */
export interface ServedObjects {
  outline: Outline;
  /** Takes a position in `outline.objects`. */
  at(index: number): KubeObject;
}

export function servedObjectsOf(revision: Revision | undefined): ServedObjects {
  if (!revision?.outline) {
    const objects = revision ? objectsOfRevision(revision) : [];
    return { outline: outlineOfObjects(objects), at: (index) => objects[index] as KubeObject };
  }
  const readers = once(() => objectReadersOf(revision));
  return { outline: revision.outline, at: (index) => readers()[index]?.() as KubeObject };
}
