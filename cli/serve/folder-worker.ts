import { setImmediate as nextTurn } from 'node:timers/promises';
import { messageOf } from '../../shared/base/problem.ts';
import { PULLED_PREFIX } from '../../shared/fleet/inputs/pulled.ts';
import { isoNow } from '../../shared/fleet/pipeline.ts';
import { unfinishedPreviews } from '../../shared/fleet/preview/preview.ts';
import { handleChange } from '../../shared/fleet/reconcile/change.ts';
import { recordLastAttempt } from '../../shared/fleet/run-job.ts';
import { queueEveryTarget, sweep } from '../../shared/fleet/sweep/sweep.ts';
import { drain, type LocalPipeline } from '../../shared/local/folder-pipeline.ts';
import type { JobResult } from '../../shared/local/job-runner.ts';
import { GROUP_SIZE } from '../../shared/local/threads/groups.ts';
import { Progress } from '../progress.ts';
import { reportProblems } from '../report.ts';
import { pause, takeSnapshot, watch } from './watch.ts';

const SWEEP_EVERY_MS = 60_000;

function reportResult(result: JobResult, quiet: boolean): void {
  if ('error' in result) {
    reportProblems(
      'error',
      [{ message: messageOf(result.error) }],
      'target' in result.job ? result.job.target : undefined,
    );
    return;
  }
  const { status, committed, published } = result.outcome;
  // At the start, problems that an earlier run recorded are news too.
  if (!status || !(committed || published || quiet)) return;
  const { target, state, revision, problems } = status;
  reportProblems('error', problems, `${target} (${state})`);
  if (quiet || problems.length > 0) return;
  process.stderr.write(`${target}: ${state}${revision === null ? '' : `, revision ${revision}`}\n`);
}

/** Runs the pipeline over a folder, a few jobs at a time, and lets the server answer between them. */
export class FolderWorker {
  readonly #pipeline: LocalPipeline;
  readonly #signal: AbortSignal;

  constructor(pipeline: LocalPipeline, signal: AbortSignal) {
    this.#pipeline = pipeline;
    this.#signal = signal;
  }

  /** Brings every target up to date, calls `onReady`, and then follows changes until the signal is aborted. */
  async run(onReady: () => void): Promise<void> {
    const first = await takeSnapshot(this.#pipeline);
    await sweep(this.#pipeline);
    await this.#drain(new Progress());
    if (this.#signal.aborted) return;
    onReady();
    await this.#resumePreviews();
    await Promise.all([
      this.#runJobs(),
      this.#followChanges(watch(this.#pipeline, first, this.#signal)),
      this.#sweep(),
    ]);
  }

  /** The queue is in memory, so the jobs of an earlier run's previews went with it. */
  async #resumePreviews(): Promise<void> {
    const ids = await unfinishedPreviews(this.#pipeline.store, isoNow(this.#pipeline));
    await this.#pipeline.queue.send(ids.map((id) => ({ type: 'preview', id })));
  }

  /** With a progress bar, only problems are reported. */
  async #drain(progress?: Progress): Promise<void> {
    let done = 0;
    for await (const result of drain(this.#pipeline, { atOnce: GROUP_SIZE })) {
      if ('error' in result || result.outcome.status?.problems.length) progress?.clear();
      reportResult(result, progress !== undefined);
      // Nothing runs it again, so whoever polls the preview must be told.
      if ('error' in result && result.job.type === 'preview') await recordLastAttempt(this.#pipeline, result.job);
      progress?.show(++done, done + this.#pipeline.queue.size, 'rendering');
      await nextTurn();
      if (this.#signal.aborted) break;
    }
    progress?.clear();
  }

  async #runJobs(): Promise<void> {
    const { queue } = this.#pipeline;
    this.#signal.addEventListener('abort', () => queue.onSend?.());
    while (!this.#signal.aborted) {
      if (queue.size > 0) await this.#drain();
      else await new Promise<void>((wake) => Object.assign(queue, { onSend: wake }));
    }
  }

  async #followChanges(changes: AsyncIterable<string[]>): Promise<void> {
    for await (const keys of changes) {
      this.#pipeline.sources.forget();
      if (keys.includes(PULLED_PREFIX)) await queueEveryTarget(this.#pipeline);
      // The files of a plain folder are one bundle, and so one event.
      const byInput = new Map(keys.map((key) => [key.split('/').slice(0, 3).join('/'), key]));
      for (const key of byInput.values()) await handleChange(this.#pipeline, key, { skipUnpack: true });
    }
  }

  async #sweep(): Promise<void> {
    for (await pause(SWEEP_EVERY_MS, this.#signal); !this.#signal.aborted; await pause(SWEEP_EVERY_MS, this.#signal)) {
      // A source that could not be reached is tried again.
      this.#pipeline.sources.forget();
      await sweep(this.#pipeline);
    }
  }
}
