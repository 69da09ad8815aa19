import { expect, test } from 'vitest';
// Loaded ahead, since a worker that waits for a module would change the schedule of a seed.
import '../../shared/fleet/registry/run-push.ts';
import { checkSettled } from './invariants.ts';
import { seededRandom } from './random.ts';
import { createRegistry } from './registry.ts';
import { CALM } from './scheduler.ts';
import { attendToTargets, change, USER_ACTIONS } from './user.ts';
import { createWorld } from './world.ts';

const SLOW_SPOTS = ['tags', 'tags', 'uploads', 'looks up', 'puts pushes', 'gets pushes', 'gets status'];
const COLOURS = ['red', 'blue', 'green', 'grey', 'pink'];
const east = (more = {}) => ({
  bundle: { name: 'shop', version: '*' },
  namespace: 'default',
  values: { size: 'small' },
  valuesFrom: ['common'],
  ...more,
});

const ACTIONS = [
  ...Array(4).fill((world) => change(world, 'values/common.yaml', { colour: world.random.pick(COLOURS) })),
  ...Array(3).fill((world) => world.random.pick(USER_ACTIONS)(world)),
  (world) => change(world, 'targets/east.yaml', east(world.random.pick([{}, { clusterRef: 'main' }]))),
  (world) => Object.assign(world.registry, { isDown: !world.registry.isDown }),
];

/** Half of the rounds lose nothing, and must then settle without a sweep. */
async function playRound(world) {
  const { random, scheduler, registry } = world;
  const losses = () => [...world.happened].filter(([event]) => /lost|damaged|dropped|later/.test(event)).join();
  const before = losses();
  const isRough = random.chance(0.5);
  const [fail, kill] = [random.pick([0, 0.005]), random.pick([0, 0.003])];
  const faults = { failBefore: fail, failAfter: fail, kill, conflict: fail * 10, landLate: isRough ? 0.01 : 0 };
  scheduler.odds = { ...CALM, ...faults, slowSpot: random.pick(SLOW_SPOTS) };
  world.messageOdds = { drop: isRough ? 0.1 : 0, duplicate: 0.2, deliver: random.pick([0.2, 0.8]) };
  for (let actions = 1 + random.below(5); actions > 0; actions--) {
    await world.pause();
    attendToTargets(world);
    await random.pick(ACTIONS)(world);
  }
  await world.run();
  // A sweep under these faults leaves receipts, which must not hide what is damaged next.
  if (isRough && random.chance(0.5)) {
    world.startSweep();
    await world.run();
  }
  if (isRough) registry.damage();
  [scheduler.odds, registry.isDown, world.messageOdds] = [CALM, false, { drop: 0, duplicate: 0, deliver: 0.2 }];
  world.redrive();
  await world.run();
  if (losses() !== before) world.startSweep();
  await world.run();
  await checkSettled(world);
  registry.checkSettled();
}

async function play(count, unconditional = undefined) {
  const happened = new Set();
  const first = Number(process.env.LADING_FIRST_SEED ?? 1);
  for (let seed = first; seed < first + count; seed++) {
    const world = createWorld(seededRandom(seed), unconditional);
    Object.assign(world, { registry: createRegistry(world), repeatsBytes: true });
    change(world, 'bundles/shop/1.0.0.zip', 'plain');
    change(world, 'values/common.yaml', { colour: 'red' });
    change(world, 'clusters/main.yaml', { apiVersions: [] });
    for (const target of ['east', 'west'])
      change(world, `targets/${target}.yaml`, east({ clusterRef: 'main', releaseName: target }));
    try {
      for (let round = 0; round < 3; round++) await playRound(world);
    } catch (cause) {
      throw new Error(`${cause.message}\nSeed ${seed}.\n${world.trace.slice(-1000).join('\n')}`, { cause });
    }
    for (const event of world.happened.keys()) happened.add(event);
  }
  return [...happened];
}

test('the registry follows the bucket through schedules of faults', { timeout: 0 }, async () => {
  const covered = [
    'registry down',
    'registry damaged',
    'listed',
    'killed after',
    'times out and lands later',
    'approve',
  ];
  expect(await play(Number(process.env.LADING_SCHEDULES ?? 40))).toEqual(expect.arrayContaining(covered));
});

test('without the condition on taking the lock, a tag moves back or a target is lost', async () => {
  await expect(play(300, 'pushes/')).rejects.toThrow(
    /the tag moved back|left its cluster unapproved|the index is stale/,
  );
});
