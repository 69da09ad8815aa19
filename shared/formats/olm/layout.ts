// Tells operator bundles from other files by their text alone. It runs on every upload, so it parses nothing.
import type { BundleFiles } from '../../bundle/bundle.ts';

export const ANNOTATIONS_FILE = /^metadata\/annotations\.ya?ml$/i;

/** OLM's own CRDs name the same kinds, so each test also asks for something that only an instance has. */
const CSV = [
  /kind["']?\s*:\s*["']?ClusterServiceVersion\b/,
  /^kind: *["']?ClusterS|strategy["']?: *["']?deployment\b/m,
];
const INSTALL_PLAN = [/kind["']?\s*:\s*["']?InstallPlan\b/, /\bresolving["']?: *["'\w]/];
const BUNDLE_CONFIG_MAP = [
  /kind["']?\s*:\s*["']?ConfigMap\b/,
  /[\s"'{](?:olm\.contentEncoding|operators\.operatorframework\.io\.bundle\.\w+\.v1)["']?:/,
];
const OBJECT = [/^apiVersion:/m, /^kind:/m];

/** Without its zero bytes, UTF-16 reads like ASCII. */
function holds(bytes: Uint8Array, ...alternatives: readonly RegExp[][]): boolean {
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString('latin1').replaceAll('\0', '');
  return alternatives.some((patterns) => patterns.every((pattern) => pattern.test(text)));
}

function hasManifestExtension(file: string): boolean {
  return /\.(?:ya?ml|json)$/i.test(file);
}

/** OLM reads a file whatever its name. Documents and editors' backups, which may quote an object, are left alone. */
export function isObjectFile(file: string, bytes: Uint8Array): boolean {
  if (hasManifestExtension(file)) return true;
  return !/(?:\.(?:md|markdown|txt|rst|adoc|bak|orig|swp)|~|README)$/i.test(file) && holds(bytes, OBJECT);
}

export function isBundleFolder(files: BundleFiles): boolean {
  const manifests = [...files].filter(([file]) => file.startsWith('manifests/'));
  if (manifests.length === 0) return false;
  if ([...files.keys()].some((file) => ANNOTATIONS_FILE.test(file))) return true;
  return manifests.some(([file, bytes]) => isObjectFile(file, bytes) && holds(bytes, CSV));
}

/** An InstallPlan, or the ConfigMap into which OLM unpacks a bundle. */
export function isSavedFromCluster(files: BundleFiles): boolean {
  return [...files].some(
    ([file, bytes]) =>
      !file.includes('/') && hasManifestExtension(file) && holds(bytes, INSTALL_PLAN, BUNDLE_CONFIG_MAP),
  );
}
