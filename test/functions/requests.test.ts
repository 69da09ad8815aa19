import { expect, test } from 'vitest';
import { startDeployment } from '../support/deployment.ts';
import { configMap, fleet, target } from './inputs.ts';

const TARGETS = 20;

/** A settled fleet on warm workers. `requestsFor` does something, settles, and gives what the functions asked of AWS. */
async function warmFleet() {
  const aws = await startDeployment();
  await aws.upload({ 'values/common.yaml': 'size: small', ...fleet(TARGETS, { valuesFrom: ['common'] }) });
  await aws.settle();
  const requestsFor = async (action) => {
    aws.requests.length = 0;
    await action();
    await aws.settle();
    return aws.requests.filter(({ caller }) => caller in aws.functions);
  };
  return { ...aws, requestsFor };
}

function tally(requests) {
  const counts = {};
  for (const { action } of requests) counts[action] = (counts[action] ?? 0) + 1;
  return counts;
}

const keysOf = (requests, action) => requests.filter((request) => request.action === action).map(({ key }) => key);

test('a changed target costs three writes', async () => {
  const { upload, requestsFor } = await warmFleet();
  const changed = target('shop-0', { valuesFrom: ['common'], postRender: [{ labels: { team: 'edge' } }] });
  const requests = await requestsFor(() => upload({ 'targets/shop-0.yaml': changed }));
  expect(keysOf(requests, 'PutObject').map((key) => key.split('/')[0])).toEqual(['revisions', 'status', 'rendered']);
  expect(tally(requests)).toEqual({ SendMessageBatch: 1, HeadObject: 6, GetObject: 10, ListObjects: 2, PutObject: 3 });
});

test('targets uploaded again unchanged cost no write, and their jobs are sent in full batches', async () => {
  const { upload, requestsFor } = await warmFleet();
  const { 'bundles/shop/1.0.0.yaml': _, ...targets } = fleet(TARGETS, { valuesFrom: ['common'] });
  expect(tally(await requestsFor(() => upload(targets)))).toEqual({
    SendMessageBatch: TARGETS / 10,
    HeadObject: 3 * TARGETS,
    GetObject: 4 * TARGETS,
    ListObjects: TARGETS,
  });
});

test('a new version is read once by each worker, however many targets take it', async () => {
  const { upload, requestsFor } = await warmFleet();
  const requests = await requestsFor(() => upload({ 'bundles/shop/1.1.0.yaml': configMap('settings', 'blue') }));
  const bundleReads = requests
    .filter(({ action, key }) => action === 'GetObject' && /^(bundles|unpacked)\//.test(key))
    .map(({ caller, key }) => `${caller} ${key.split('/')[0]}`);
  expect(bundleReads).toEqual(['unpack bundles', 'render unpacked']);
  expect(tally(requests)).toMatchObject({ PutObject: 2 + 3 * TARGETS, SendMessageBatch: TARGETS / 10 + 1 });
});

test('a values file re-renders the targets that use it, and reads no other', async () => {
  const { upload, settle, requestsFor } = await warmFleet();
  await upload({ 'values/rare.yaml': 'size: small', 'targets/east.yaml': target('east', { valuesFrom: ['rare'] }) });
  await settle();
  const requests = await requestsFor(() => upload({ 'values/rare.yaml': 'size: large' }));
  const targetsRead = keysOf(requests, 'GetObject').filter((key) => key.startsWith('targets/'));
  expect(new Set(targetsRead)).toEqual(new Set(['targets/east.yaml']));
});

test('a sweep over unchanged targets writes nothing and loads no bundle, even on a cold worker', async () => {
  const { functions, requestsFor } = await warmFleet();
  await functions.render.kill();
  const requests = await requestsFor(() => functions.sweep.invoke());
  expect(Object.keys(tally(requests)).sort()).toEqual(['GetObject', 'HeadObject', 'ListObjects', 'SendMessageBatch']);
  const folders = keysOf(requests, 'GetObject').map((key) => key.split('/')[0]);
  expect(new Set(folders)).toEqual(new Set(['status', 'targets', 'values', 'sources']));
  expect(tally(requests).SendMessageBatch).toBe(Math.ceil((TARGETS + 1) / 10));
});

test('the jobs of a batch overlap their requests', async () => {
  const { functions, intercept, requestsFor } = await warmFleet();
  const held = [];
  const holdUntilFive = () => new Promise((release) => held.push(release) === 5 && held.map((each) => each()));
  intercept(
    ({ action, key }) => action === 'HeadObject' && key.startsWith('rendered/') && held.length < 5 && holdUntilFive(),
  );
  await requestsFor(() => functions.sweep.invoke());
  expect(functions.render.logs.join()).not.toContain('TasksUnfinished');
  expect(held).toHaveLength(5);
});
