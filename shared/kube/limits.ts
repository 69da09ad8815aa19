export const MIB = 1024 * 1024;

/** Input past one of these is refused. docs/reliability.md states them for users. */
export const LIMITS = {
  uploadBytes: 100 * MIB,
  /** Nested chart archives count too. */
  unpackedBytes: 256 * MIB,
  /** A Target, a values file or a cluster profile. */
  documentBytes: 16 * MIB,
  files: 20_000,
  nesting: 500,
  outputBytes: 64 * MIB,
  renderMs: 20_000,
} as const;
