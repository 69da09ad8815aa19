// A lock is a folder with one file in it, named after the process that holds it. Passing that file on by renaming it
// is atomic, and costs far less than making and deleting a file for each write.
import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';

const FREE = 'free';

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

export function unlessAbsent<Result>(call: () => Result): Result | undefined {
  try {
    return call();
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return undefined;
    throw error;
  }
}

function takeFrom(holder: string, lock: string): boolean {
  return unlessAbsent(() => renameSync(`${lock}/${holder}`, `${lock}/${process.pid}`) ?? true) ?? false;
}

function holderOf(lock: string): string | undefined {
  return unlessAbsent(() => readdirSync(lock))?.find((name) => name === FREE || /^\d+$/.test(name));
}

/** A folder cannot be renamed over one that holds a file, so of several processes only one succeeds. */
function create(lock: string, draft: string): void {
  try {
    mkdirSync(draft, { recursive: true });
    writeFileSync(`${draft}/${FREE}`, '');
    renameSync(draft, lock);
  } catch (error) {
    if (holderOf(lock) === undefined) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}

/**
 * Runs synchronous work while no other process holds the lock. A lock left by a killed process is taken over.
 * `draft` is a path of this process's own, beside the lock.
 */
export function withLock<Result>(lock: string, draft: string, work: () => Result): Result {
  const giveUpAt = Date.now() + PATIENCE_MS;
  for (let holder: string | undefined = FREE; ; holder = holderOf(lock)) {
    if (holder === undefined) {
      create(lock, draft);
    } else if (holder !== FREE && Date.now() < giveUpAt && isOtherLiveProcess(Number(holder))) {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    } else if (takeFrom(holder, lock)) {
      break;
    }
  }
  try {
    return work();
  } finally {
    renameSync(`${lock}/${process.pid}`, `${lock}/${FREE}`);
  }
}
