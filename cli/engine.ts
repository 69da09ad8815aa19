import { setFlagsFromString } from 'node:v8';

/**
 * V8 optimises code sooner than pays off in a command that runs for a second: its compilers took a fifth of the CPU.
 * The thresholds were measured on V8 13, and another version may not know them.
 *
 * Call it late. Once a flag has changed, V8 refuses all saved bytecode, also that of Node's own modules.
 */
export function optimiseLater(): void {
  if (!process.versions.v8.startsWith('13.')) return;
  setFlagsFromString('--invocation-count-for-maglev=3000 --invocation-count-for-turbofan=50000 --no-parallel-scavenge');
}
