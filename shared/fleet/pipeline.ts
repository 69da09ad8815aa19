import { MIB } from '../base/limits.ts';
import { DocumentCache } from '../config/document-cache.ts';
import type { Entropy, RenderContext } from '../formats/format.ts';
import { systemEntropy } from '../render/entropy.ts';
import type { Rendered } from '../render/render.ts';
import { RENDERER_VERSION } from '../render/renderer-version.ts';
import { createDecryptor } from '../secrets/sops/create-decryptor.ts';
import type { Queue, Store } from '../store/ports.ts';
import { BundleLibrary } from './inputs/bundle-library.ts';
import type { FleetInputs } from './inputs/port.ts';
import type { Job } from './job.ts';
import type { ArtifactRegistry } from './registry/port.ts';
import { LastSync } from './sync/last-sync.ts';

/** A worker that runs jobs side by side holds one output of more than this at a time. */
export const LARGE_OUTPUT_BYTES = 4 * MIB;

export interface Log {
  info(message: string, fields: Record<string, unknown>): void;
  warn(message: string, fields: Record<string, unknown>): void;
}

/** Starts each render, for a worker that runs jobs side by side and has to bound their memory. */
export type Admit = (render: (giveWay?: RenderContext['giveWay']) => Promise<Rendered>) => Promise<Rendered>;

interface Settings {
  log: Log;
  /** Milliseconds since the epoch. */
  clock(): number;
  entropy: Entropy;
  renderer: string;
  /** How many revisions of a target are kept, beside any that is served or holds its generated values. */
  historyLimit: number;
  /** How long the sweep leaves a record that nothing refers to. */
  graceMs: number;
  /** Where every served output is also pushed, if anywhere. */
  registry?: ArtifactRegistry;
  admit: Admit;
}

export interface PipelineOptions extends Partial<Settings>, Partial<FleetInputs> {
  /** Holds lading's own records, and the users' files too unless `inputs` is given. */
  store: Store;
  queue: Queue<Job>;
}

/** A worker: its ports, settings and caches. Make one per process. */
export interface Pipeline extends Settings, FleetInputs {
  store: Store;
  queue: Queue<Job>;
  bundles: BundleLibrary;
  lastSync: LastSync;
}

const DEFAULTS: Settings = {
  log: { info: () => {}, warn: () => {} },
  clock: Date.now,
  entropy: systemEntropy,
  renderer: RENDERER_VERSION,
  historyLimit: 20,
  graceMs: 7 * 24 * 60 * 60 * 1000,
  admit: (render) => render(),
};

export function createPipeline(options: PipelineOptions): Pipeline {
  const { store, inputs = store, folderBundles = false, parsed = new DocumentCache() } = options;
  const { decryptor = createDecryptor() } = options;
  const settings = { ...DEFAULTS, ...options, inputs, folderBundles, parsed, decryptor };
  return { ...settings, bundles: new BundleLibrary(store, inputs, settings.renderer), lastSync: new LastSync() };
}

/** The same worker, records and unpacked bundles over other inputs, such as the other side of a change. */
export function withInputs(pipeline: Pipeline, { inputs, folderBundles, listings }: FleetInputs): Pipeline {
  const bundles = new BundleLibrary(pipeline.store, inputs, pipeline.renderer, pipeline.bundles);
  return { ...pipeline, inputs, folderBundles, listings, bundles };
}

export function isoNow({ clock }: Pipeline): string {
  return new Date(clock()).toISOString();
}
