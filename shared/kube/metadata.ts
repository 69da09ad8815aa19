import { isMap, type JsonMap } from '../base/json.ts';
import { sha256 } from '../base/text.ts';
import { groupKindOf, type KubeObject } from './object.ts';

/** Label: the target that an object was rendered for. */
export const TARGET_LABEL = 'lading/target';
/** Annotation: the bundle's name, without its version. */
export const BUNDLE_ANNOTATION = 'lading/bundle';
/** Annotation, `"true"`: lading's own way to say that an object must outlive its target. */
export const KEEP_ANNOTATION = 'lading/keep';
/** Annotation, `namespace/name`: the ClusterServiceVersion that OLM would make an owner, once its uid is known. */
export const CSV_OWNER_ANNOTATION = 'lading/csv-owner';
/** Annotation, `namespace/name`, or `/name` for a cluster-scoped owner: stands in for an owner reference. */
export const OWNER_ANNOTATION = 'operator-sdk/primary-resource';
/** Annotation, `Kind.group`: the type of the owner that OWNER_ANNOTATION names. */
export const OWNER_TYPE_ANNOTATION = 'operator-sdk/primary-resource-type';
/** Annotation: the Helm release that installed an object. */
export const HELM_RELEASE_ANNOTATION = 'meta.helm.sh/release-name';
export const FLUX_PRUNE_ANNOTATION = 'kustomize.toolkit.fluxcd.io/prune';
export const ARGO_OPTIONS_ANNOTATION = 'argocd.argoproj.io/sync-options';

const RESOURCE_POLICY_ANNOTATION = 'helm.sh/resource-policy';
/** The annotations for a hook's weight and policies start with it too. */
export const HOOK_ANNOTATION = 'helm.sh/hook';
const HOOKS_OUTSIDE_INSTALL = /^(?:test(?:-success|-failure)?|(?:pre|post)-(?:delete|rollback))$/;

const LONGEST_LABEL_VALUE = 63;

/** Deleting one of these deletes data that no file can bring back, so nothing prunes them unless it is told to. */
export const KINDS_HOLDING_DATA = [
  'CustomResourceDefinition.apiextensions.k8s.io',
  'Namespace',
  'PersistentVolume',
  'PersistentVolumeClaim',
];

export function holdsData(object: KubeObject): boolean {
  return KINDS_HOLDING_DATA.includes(groupKindOf(object));
}

/** The value of TARGET_LABEL. An implicit target's name, `<bundle>.default`, can be longer than a label may be. */
export function targetLabelOf(name: string): string {
  if (name.length <= LONGEST_LABEL_VALUE) return name;
  return `${name.slice(0, LONGEST_LABEL_VALUE - 9)}-${sha256(name).slice(0, 8)}`;
}

export function annotationOf({ metadata }: KubeObject, key: string): string | undefined {
  const value = metadata.annotations?.[key];
  return typeof value === 'string' ? value : undefined;
}

/** Whether the object must survive both pruning and the deletion of its owner. */
export function isKept(object: KubeObject): boolean {
  const policy = annotationOf(object, RESOURCE_POLICY_ANNOTATION);
  return policy?.trim().toLowerCase() === 'keep' || annotationOf(object, KEEP_ANNOTATION) === 'true';
}

/** The Helm events at which the object is created, such as `pre-install`. Empty for an ordinary object. */
export function hookEventsOf(object: KubeObject): string[] {
  const events = annotationOf(object, HOOK_ANNOTATION);
  return events ? events.split(',').map((event) => event.trim().toLowerCase()) : [];
}

export function isHook(object: KubeObject): boolean {
  return hookEventsOf(object).length > 0;
}

/** Whether the object is a hook that only a test, a deletion or a rollback would create. */
export function isHookOutsideInstall(object: KubeObject): boolean {
  const events = hookEventsOf(object);
  return events.length > 0 && events.every((event) => HOOKS_OUTSIDE_INSTALL.test(event));
}

export function isDeleteHook(object: KubeObject): boolean {
  return hookEventsOf(object).some((event) => event === 'pre-delete' || event === 'post-delete');
}

/** Argo CD's options for the object, each as `Name=value`. */
export function argoOptionsOf(object: KubeObject): string[] {
  const options = annotationOf(object, ARGO_OPTIONS_ANNOTATION)?.split(',') ?? [];
  return options.map((option) => option.trim()).filter(Boolean);
}

/** A copy with more labels or annotations. A field that is not a map is left for the checks to report. */
export function withMetadata(object: KubeObject, field: 'labels' | 'annotations', entries: JsonMap): KubeObject {
  const existing = object.metadata[field] ?? {};
  if (!isMap(existing)) return object;
  const metadata = { ...object.metadata };
  metadata[field] = { ...existing, ...entries };
  return { ...object, metadata };
}
