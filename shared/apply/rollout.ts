import { stringifyExactJson } from '../kube/exact-json.ts';
import { annotationOf } from '../kube/marks.ts';
import { identityOf, type KubeObject } from '../kube/object.ts';
import { sha256 } from '../kube/text.ts';
import { targetOf } from './desired.ts';
import type { Inventory } from './inventory.ts';
import type { LiveObjects } from './owners.ts';

/** How far the cluster has come towards one content of the file. It decides which hooks are due. */
export interface Rollout {
  digest: string;
  event: 'install' | 'upgrade';
  reached: 'start' | 'end of pre hooks' | 'end';
  /** The uids of the hook Jobs and Pods that were started, so that a second try waits for them and runs none twice. */
  started: Record<string, string>;
}

/** Whether all that the target had in these namespaces has gone, as after the namespace was deleted. */
function wasRemoved(objects: readonly KubeObject[], inventory: Inventory, live: LiveObjects): boolean {
  const namespaces = new Set(objects.map(({ metadata }) => metadata.namespace));
  if (namespaces.size > 1) namespaces.delete(undefined);
  const lasting = inventory.entries.filter(({ uid }) => uid);
  const survives = ({ object }: { object: KubeObject }): boolean => {
    const found = live.get(identityOf(object));
    return found !== undefined && namespaces.has(found.metadata.namespace) && inventory.knows(found);
  };
  const hadAny = lasting.some(({ object }) => namespaces.has(object.metadata.namespace));
  const hasMoved = lasting.some(({ object }) => object.metadata.namespace) && !hadAny;
  return hasMoved || (hadAny && !lasting.some(survives));
}

/** Whether Helm, Flux or kubectl has installed the release before lading came to it. */
function isInstalled(objects: readonly KubeObject[], live: LiveObjects): boolean {
  return objects.some((object) => {
    const found = object.metadata.namespace ? live.get(identityOf(object)) : undefined;
    return found && (targetOf(found) ?? annotationOf(found, 'meta.helm.sh/release-name'));
  });
}

/** Carries on with the recorded rollout if the file is the same, and otherwise starts one. */
export function rolloutFor(objects: readonly KubeObject[], inventory: Inventory, live: LiveObjects): Rollout {
  const digest = sha256(stringifyExactJson([...objects]));
  const last = wasRemoved(objects, inventory, live) ? undefined : inventory.rollout;
  if (last?.digest === digest) return last;
  const installed = last ? last.event === 'upgrade' || last.reached === 'end' : isInstalled(objects, live);
  return { digest, event: installed ? 'upgrade' : 'install', reached: 'start', started: {} };
}
