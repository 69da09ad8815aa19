import { expect, test } from 'vitest';
import { runSchedule, runSchedules } from './schedule.ts';

test('every invariant holds through a few schedules of faults', () => runSchedules(100), 0);

test('a seed always plays the same schedule', async () => {
  await runSchedule(7);
  expect((await runSchedule(7)).trace).toEqual((await runSchedule(7)).trace);
});

async function firstFailure(options) {
  for (let seed = 1; seed <= 3000; seed++) await runSchedule(seed, options);
}

test.each([
  ['status/', /the generated password changed|a worker moved|should have been held/],
  ['rendered/', /an older render overwrote a newer one/],
])('without the condition on writes to %s, an invariant breaks', async (unconditional, broken) => {
  await expect(firstFailure({ unconditional })).rejects.toThrow(broken);
});
