import type { UploadListings } from '../fleet/inputs/port.ts';
import { listUploads } from '../fleet/inputs/uploads.ts';
import type { Job } from '../fleet/job.ts';
import type { Pipeline } from '../fleet/pipeline.ts';
import { queueUsers } from '../fleet/reconcile/change.ts';
import type { Outcome } from '../fleet/reconcile/reconcile.ts';
import { sameRecord } from '../fleet/records/record.ts';
import { recordLastAttempt, runJob } from '../fleet/run-job.ts';
import { DiskError } from '../store/disk.ts';

export type JobResult = { job: Job; outcome: Outcome } | { job: Job; error: unknown };

const ATTEMPTS = 3;

/** Listing a bundle kept as plain folders can cost more than rendering it, so a runner's jobs share one listing. */
export class JobRunner {
  readonly #pipeline: Pipeline;
  readonly #listings: UploadListings;
  readonly #worker: Pipeline;

  constructor(pipeline: Pipeline, listings: UploadListings = new Map()) {
    this.#listings = listings;
    this.#pipeline = pipeline;
    this.#worker = { ...pipeline, listings };
  }

  /** Tries a job several times. Throws only DiskError, if the folder cannot be written. */
  async run(job: Job): Promise<JobResult> {
    for (let attempts = 1; ; attempts++) {
      try {
        if (attempts > 1) await this.refresh();
        if (attempts === ATTEMPTS) await recordLastAttempt(this.#worker, job);
        return { job, outcome: await runJob(this.#worker, job) };
      } catch (error) {
        if (error instanceof DiskError) throw error;
        if (attempts === ATTEMPTS) return { job, error };
      }
    }
  }

  /** Call after the last job. Forgets the listings, and queues the users of each bundle that has changed since. */
  async refresh(): Promise<void> {
    const pipeline = this.#pipeline;
    for (const [bundle, listing] of [...this.#listings]) {
      const [before, now] = await Promise.all([listing, listUploads(pipeline, bundle)]);
      if (!sameRecord(before, now)) await queueUsers(pipeline, 'bundles', bundle);
      this.#listings.delete(bundle);
    }
  }
}
