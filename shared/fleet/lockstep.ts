import { setImmediate as nextTurn } from 'node:timers/promises';
import { Mutex } from '../base/mutex.ts';
import { type Admit, LARGE_OUTPUT_BYTES } from './pipeline.ts';

/** A stage that takes longer may have filled much memory, and gains nothing from following its like. */
const SLOW_STAGE_MS = 25;
const MOST_UNSTORED_BYTES = 4 * LARGE_OUTPUT_BYTES;

/**
 * For jobs that run side by side. Their renders go through each stage one after another, and are then stored together,
 * which keeps the code and data of a stage in the processor's cache. To bound memory, a slow render gives way to no
 * other, and one with a large output lets no other go on until its job has stored that output and ended.
 */
export class Lockstep {
  readonly #turns = new Mutex();
  #unstoredBytes = 0;
  #allWaiting?: Promise<void>;

  async run<Result>(job: (admit: Admit) => Promise<Result>): Promise<Result> {
    let release: (() => void) | undefined;
    let startedAt = 0;
    let ownBytes = 0;
    let keepsTurn = false;
    const takeTurn = async (): Promise<void> => {
      release?.();
      release = await this.#turns.acquire();
      startedAt = Date.now();
    };
    const giveWay = async (): Promise<void> => {
      if (!keepsTurn && Date.now() - startedAt < SLOW_STAGE_MS) await takeTurn();
    };
    const admit: Admit = async (render) => {
      if (!keepsTurn) await takeTurn();
      try {
        const rendered = await render(giveWay);
        const { size } = rendered.output;
        ownBytes += size;
        this.#unstoredBytes += size;
        keepsTurn ||= size > LARGE_OUTPUT_BYTES || this.#unstoredBytes > MOST_UNSTORED_BYTES;
        return rendered;
      } finally {
        if (!keepsTurn) release?.();
        await this.#untilAllWait();
      }
    };
    try {
      return await job(admit);
    } finally {
      this.#unstoredBytes -= ownBytes;
      release?.();
    }
  }

  /** The event loop turns only when no job can go on. */
  #untilAllWait(): Promise<void> {
    this.#allWaiting ??= nextTurn().then(() => {
      this.#allWaiting = undefined;
    });
    return this.#allWaiting;
  }
}
