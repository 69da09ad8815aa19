const { FUZZ_RUNS, FUZZ_SECONDS, FUZZ_SEED } = process.env;

/** Options for a seeded property. `FUZZ_RUNS` or `FUZZ_SECONDS`, with `FUZZ_SEED`, turns it into a longer search. */
export const fuzzing = (runs) => ({
  seed: Number(FUZZ_SEED ?? 1),
  numRuns: Number(FUZZ_RUNS ?? runs),
  ...(FUZZ_SECONDS && { numRuns: Number.MAX_SAFE_INTEGER, interruptAfterTimeLimit: FUZZ_SECONDS * 1000 }),
});
