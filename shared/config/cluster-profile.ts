import * as z from 'zod/mini';
import { parseVersion } from '../kube/version.ts';
import { ContentCache } from './content-cache.ts';
import { asTyped } from './decode-document.ts';
import { API_GROUP, apiVersion, metadata, textThat } from './fields.ts';
import { type ConfigKind, readConfigFile } from './manager.ts';
import type { ClusterSettings } from './resolved-target.ts';

/** A ClusterProfile's `spec`, and a Target's `spec.cluster`. */
export const clusterSpec = z.object({
  kubeVersion: z.optional(asTyped(textThat((text) => !!parseVersion(text), 'must be a version, such as 1.34.0'))),
  apiVersions: z.optional(z.array(z.string())),
  scopes: z.optional(
    z.record(
      textThat(
        (key) => /^[A-Z][A-Za-z0-9-]*(?:\.[a-z0-9-]+)*$/.test(key),
        'the key must be Kind.group, such as Certificate.cert-manager.io, or Kind for the core group',
      ),
      z.enum(['Namespaced', 'Cluster']),
    ),
  ),
});

export type ClusterSpec = z.input<typeof clusterSpec>;

export const clusterProfileSchema = z.object({
  apiVersion,
  kind: z.literal('ClusterProfile'),
  metadata: z.optional(metadata),
  spec: z.optional(clusterSpec),
});

const clusterProfileKind: ConfigKind<z.input<typeof clusterProfileSchema>> = {
  group: API_GROUP,
  kind: 'ClusterProfile',
  schema: clusterProfileSchema,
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
