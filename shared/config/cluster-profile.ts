import type { ClusterProfileDocument, ClusterSpec } from './cluster-profile-schema.ts';
import { ContentCache } from './content-cache.ts';
import { API_GROUP } from './group.ts';
import { type ConfigKind, readConfigFile } from './manager.ts';
import type { ClusterSettings } from './resolved-target.ts';

const clusterProfileKind: ConfigKind<ClusterProfileDocument> = {
  group: API_GROUP,
  kind: 'ClusterProfile',
  schema: async () => (await import('./cluster-profile-schema.ts')).clusterProfileSchema,
};

export const UNKNOWN_CLUSTER: ClusterSettings = { apiVersions: [], scopes: {} };

/** Scopes merge by key, and the other fields replace, just as values do. */
export function overrideCluster(base: ClusterSettings, over: ClusterSpec | undefined): ClusterSettings {
  return over ? { ...base, ...over, scopes: { ...base.scopes, ...over.scopes } } : base;
}

const parsed = new ContentCache<ClusterSettings>();

export async function readClusterProfile(file: string, bytes: Uint8Array): Promise<ClusterSettings> {
  const cached = parsed.get(bytes);
  if (cached) return cached;
  const { value } = await readConfigFile(clusterProfileKind, file, bytes);
  return parsed.keep(bytes, overrideCluster(UNKNOWN_CLUSTER, value.spec));
}
