import { valueAt } from '../base/json.ts';
import { BUILT_IN_SCOPES, WELL_KNOWN_SCOPES } from './known-scopes.ts';
import { groupKindOf, groupOf, type KubeObject } from './object.ts';

export type Scope = 'Namespaced' | 'Cluster';

/** Undefined for a kind that nothing describes. */
export type ScopeOf = (type: Pick<KubeObject, 'apiVersion' | 'kind'>) => Scope | undefined;

const KNOWN = new Map<string, Scope>();
for (const [group, { namespaced, cluster }] of Object.entries({ ...WELL_KNOWN_SCOPES, ...BUILT_IN_SCOPES })) {
  const suffix = group && `.${group}`;
  for (const kind of namespaced?.split(/\s+/) ?? []) KNOWN.set(kind + suffix, 'Namespaced');
  for (const kind of cluster?.split(/\s+/) ?? []) KNOWN.set(kind + suffix, 'Cluster');
}

export function isCrd(object: KubeObject): boolean {
  return object.kind === 'CustomResourceDefinition' && groupOf(object) === 'apiextensions.k8s.io';
}

/** Answers from `declared` (by `Kind.group`), then from the CRDs among `objects`, then from the table of known kinds. */
export function scopesOf(declared: Readonly<Record<string, Scope>>, objects: readonly KubeObject[]): ScopeOf {
  const own = new Map<string, Scope>();
  for (const { spec } of objects.filter(isCrd)) {
    const [kind, group] = [valueAt(spec, 'names', 'kind'), valueAt(spec, 'group')];
    if (typeof kind !== 'string' || typeof group !== 'string') continue;
    own.set(`${kind}.${group}`, valueAt(spec, 'scope') === 'Cluster' ? 'Cluster' : 'Namespaced');
  }
  for (const [groupKind, scope] of Object.entries(declared)) own.set(groupKind, scope);
  return (type) => {
    const groupKind = groupKindOf(type);
    return own.get(groupKind) ?? KNOWN.get(groupKind);
  };
}

/** The object in that namespace, or in none. It is copied only if that changes it. */
export function inNamespace(object: KubeObject, namespace: string | undefined): KubeObject {
  if (object.metadata.namespace === namespace) return object;
  if (namespace !== undefined) return { ...object, metadata: { ...object.metadata, namespace } };
  const { namespace: _previous, ...metadata } = object.metadata;
  return { ...object, metadata };
}
