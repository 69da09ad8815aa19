import { once } from '../../base/once.ts';
import { InputError } from '../../base/problem.ts';
import type { PreviousObjects } from '../../formats/format.ts';
import { readManifests } from '../../kube/manifests.ts';
import type { KubeObject } from '../../kube/object.ts';
import { underOriginalName } from '../../kube/original-identity.ts';
import type { Store } from '../../store/ports.ts';
import { keys } from '../keys.ts';
import { unlessDamaged } from '../records/record.ts';
import { type Revision, readRevision } from '../records/revision.ts';
import { objectsOfRevision } from '../records/revision-objects.ts';
import { type Status, servedRevision } from '../records/status.ts';

/** The revision being served, if there is one and it can be read. */
export async function readServed(store: Store, status: Status): Promise<Revision | undefined> {
  const summary = servedRevision(status);
  return summary && unlessDamaged(readRevision(store, status.target, summary.id));
}

function objectsOfStrayOutput(key: string, bytes: Uint8Array): KubeObject[] {
  try {
    return readManifests(key, bytes, []).map(({ object }) => object);
  } catch (error) {
    if (error instanceof InputError) return [];
    throw error;
  }
}

/**
 * The objects whose secret values a target's next render must keep: those that it serves or, if its records are lost,
 * those of its output. A rotation keeps none.
 */
export async function previousObjects(
  store: Store,
  { target, requested, inDoubt }: Status,
  served: Revision | undefined,
  namespace: string,
): Promise<PreviousObjects | undefined> {
  if (requested === 'rotation') return undefined;
  if (served) {
    const originals = served.outline?.originalIdentities;
    const objects = once(() => objectsOfRevision(served).map((object) => underOriginalName(object, originals)));
    return { namespace: served.summary.provenance.namespace, objects };
  }
  const key = keys.output(target);
  const output = inDoubt ? await store.get(key) : undefined;
  return output && { namespace, objects: once(() => objectsOfStrayOutput(key, output.body)) };
}
