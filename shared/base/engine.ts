import { setFlagsFromString } from 'node:v8';

/** A single render, or those of many targets. */
export type Workload = 'once' | 'fleet';

/**
 * V8 optimises sooner than pays off in a process that works for seconds or less: its compilers took a fifth of the CPU.
 * And nearly all that a single render allocates stays alive, so collecting a small young heap only copies it.
 */
const WORKLOAD_FLAGS: Record<Workload, string[]> = {
  once: ['--invocation-count-for-maglev=20000', '--semi-space-growth-factor=6'],
  fleet: ['--invocation-count-for-maglev=2500'],
};

const FLAGS = [
  '--invocation-count-for-turbofan=500000',
  // Caches keep all of a first render, from which V8 would conclude that every render belongs in the old heap.
  '--no-allocation-site-pretenuring',
  '--no-parallel-scavenge',
];

/**
 * Suits V8 to rendering, in a process that is lading's own. This was measured on V8 13, and another version may not know
 * the flags. Call it late: once a flag has changed, V8 refuses the saved bytecode of Node's own modules.
 */
export function tuneEngine(workload: Workload): void {
  if (!process.versions.v8.startsWith('13.')) return;
  setFlagsFromString([...WORKLOAD_FLAGS[workload], ...FLAGS].join(' '));
}
