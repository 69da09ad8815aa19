import { readFileSync, rmSync, unlinkSync, writeFileSync } from 'node:fs';

/** A lock is held for two system calls, so a holder that seems alive for this long is a reused process id. */
const PATIENCE_MS = 10_000;

export function errorCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

export function isOtherLiveProcess(pid: number): boolean {
  try {
    return pid !== process.pid && process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === 'EPERM';
  }
}

function tryLock(path: string): boolean {
  try {
    writeFileSync(path, String(process.pid), { flag: 'wx' });
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
}

/** The holder's process id; 0 if it has not written that yet; undefined if the lock is free. */
function holderOf(path: string): number | undefined {
  try {
    return Number(readFileSync(path, 'utf8'));
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

/** Runs synchronous work while no other process holds the lock. A lock left by a killed process is taken over. */
export function withLock<Result>(path: string, work: () => Result): Result {
  const giveUpAt = Date.now() + PATIENCE_MS;
  while (!tryLock(path)) {
    const holder = holderOf(path);
    if (holder === undefined) continue;
    if (Date.now() < giveUpAt && (holder === 0 || isOtherLiveProcess(holder))) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
      continue;
    }
    // Under a lock of its own, or two takers could each remove the lock that the other has just won.
    withLock(`${path}.${holder}`, () => holderOf(path) === holder && rmSync(path, { force: true }));
  }
  try {
    return work();
  } finally {
    unlinkSync(path);
  }
}
