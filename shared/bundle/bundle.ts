/** File contents by relative path with forward slashes, in byte order of path. */
export type BundleFiles = ReadonlyMap<string, Uint8Array>;

export interface Bundle {
  files: BundleFiles;
  /** Helm applies .helmignore to a folder and not to an archive. A single file counts as an archive. */
  origin: 'folder' | 'archive';
}
