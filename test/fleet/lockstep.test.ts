import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { MIB } from '../../shared/base/limits.ts';
import { Lockstep } from '../../shared/fleet/lockstep.ts';

/** How many outputs are in memory at once when sixteen jobs each render and then take a while to store. */
async function mostAtOnce(size, renders) {
  const lockstep = new Lockstep();
  const held = new Set();
  let most = 0;
  const job = (name) => async (admit) => {
    for (let count = 0; count < renders; count++) await admit(async () => held.add(name) && { output: { size } });
    await nextTurn();
    most = Math.max(most, held.size);
    held.delete(name);
    if (name === 2) throw new Error('fault');
  };
  const ends = await Promise.allSettled(Array.from({ length: 16 }, (_, name) => lockstep.run(job(name))));
  expect(ends.filter(({ status }) => status === 'rejected')).toHaveLength(1);
  return most;
}

test('jobs with small outputs overlap, and those with large ones do not', async () => {
  expect(await mostAtOnce(1024, 2)).toBe(16);
  expect(await mostAtOnce(3 * MIB, 1)).toBeLessThan(12);
  expect(await mostAtOnce(60 * MIB, 2)).toBe(1);
});

/** The order in which three jobs go through two stages and are stored, where the first stage of some is slow. */
async function orderOfStages({ slow = '', failing = '' }) {
  vi.useFakeTimers({ toFake: ['Date'] });
  onTestFinished(() => vi.useRealTimers());
  const lockstep = new Lockstep();
  const order = [];
  const job = (name) => async (admit) => {
    await admit(async (giveWay) => {
      order.push(`${name}1`);
      if (slow.includes(name)) vi.advanceTimersByTime(1000);
      await giveWay();
      if (failing.includes(name)) throw new Error('fault');
      order.push(`${name}2`);
      return { output: { size: 1 } };
    });
    order.push(name.toUpperCase());
  };
  await Promise.allSettled([...'abc'].map((name) => lockstep.run(job(name))));
  return order.join(' ');
}

test('renders go through each stage together, except for a slow one', async () => {
  expect(await orderOfStages({})).toBe('a1 b1 c1 a2 b2 c2 A B C');
  expect(await orderOfStages({ slow: 'b' })).toBe('a1 b1 b2 c1 a2 c2 B A C');
  expect(await orderOfStages({ failing: 'a' })).toBe('a1 b1 c1 b2 c2 B C');
});
