import { groupOf, type KubeObject, nameOf, type Source, type SourcedObject, versionOf } from '../kube/object.ts';
import type { UnpackedBundle } from './unpacked-bundle.ts';

/** Points at an entry of an unpacked bundle's `resources`. */
export interface ManifestReference {
  digest: string;
  index: number;
}

export interface Step<Manifest = KubeObject | ManifestReference> {
  /** What the step helps to install: a ClusterServiceVersion's name, a chart's, or else the bundle's. */
  resolving: string;
  resource: { group: string; version: string; kind: string; name: string; manifest: Manifest };
  source: Source;
}

export type ResolvedStep = Step<KubeObject>;

export function isReference(manifest: KubeObject | ManifestReference): manifest is ManifestReference {
  return !('kind' in manifest);
}

function stepFor<Manifest>(resolving: string, { object, source }: SourcedObject, manifest: Manifest): Step<Manifest> {
  const { kind } = object;
  const resource = { group: groupOf(object), version: versionOf(object), kind, name: nameOf(object), manifest };
  return { resolving, resource, source };
}

/** A step for an object that was made for one target. */
export function embeddedStep(resolving: string, resource: SourcedObject): ResolvedStep {
  return stepFor(resolving, resource, resource.object);
}

/** One step per resource of the bundle, in order, each referring to it. */
export function referringSteps(resolving: string, { digest, resources }: UnpackedBundle<unknown>): Step[] {
  return resources.map((resource, index) => stepFor(resolving, resource, { digest, index }));
}
