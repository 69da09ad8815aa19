import { closeSync, fsync, openSync } from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { promisify } from 'node:util';

async function flush(path: string, flags: string): Promise<void> {
  const file = openSync(path, flags);
  try {
    await promisify(fsync)(file);
  } finally {
    closeSync(file);
  }
}

/**
 * Flushes to the disk what has been written. That takes several times as long as a render, and little more for many
 * files than for one, so the flushes that are asked for in one turn of the event loop are made together.
 */
export class Flusher {
  /** By folder, the flush that has not started, and so covers every change that has been made so far. */
  readonly #due = new Map<string, Promise<void>>();
  readonly #running = new Map<string, Promise<void>>();

  async file(path: string): Promise<void> {
    await nextTurn();
    await flush(path, 'r+');
  }

  /** A rename is lasting only once its folder is flushed. Windows cannot open a folder, and has no need to. */
  async folder(path: string): Promise<void> {
    if (process.platform === 'win32') return;
    const due = this.#due.get(path) ?? this.#flushSoon(path);
    this.#due.set(path, due);
    return due;
  }

  async #flushSoon(path: string): Promise<void> {
    await Promise.allSettled([this.#running.get(path), nextTurn()]);
    this.#due.delete(path);
    const running = flush(path, 'r').finally(() => this.#running.delete(path));
    this.#running.set(path, running);
    return running;
  }
}
