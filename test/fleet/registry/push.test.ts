import { rmSync } from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { pushJob, renderJob } from '../../../shared/fleet/job.ts';
import { rollback } from '../../../shared/fleet/reconcile/actions.ts';
import { parseRegistryAddress } from '../../../shared/fleet/registry/address.ts';
import { LOCK_MS } from '../../../shared/fleet/registry/move-tag.ts';
import { OciRegistry } from '../../../shared/fleet/registry/oci-registry.ts';
import { openRegistry } from '../../../shared/fleet/registry/open-registry.ts';
import { runJob } from '../../../shared/fleet/run-job.ts';
import { HttpClient } from '../../../shared/net/http-client.ts';
import { basicAuthorization } from '../../../shared/oci/credentials.ts';
import { digestOf } from '../../../shared/oci/manifest.ts';
import { writableRegistry } from '../../oci/writable-registry.ts';
import { writeFiles } from '../../support/command.ts';
import { fleet } from '../fleet.ts';
import { CHART, profile } from '../set-files.ts';
import { bucketFleet, chart } from '../sweep/bucket-fleet.ts';
import { pushedFleet, shop, target } from './pushed-fleet.ts';

const movesOf = ({ moves }) => moves.filter(({ name }) => name === 'fleet/shop').map(({ digest }) => digest);
const impatient = (setting) =>
  new OciRegistry(parseRegistryAddress(setting), undefined, new HttpClient({ attempts: 1, idleMs: 1500 }));

async function render({ root, pipeline }, files) {
  writeFiles(root, files);
  await runJob(pipeline, renderJob('shop'));
}

/** Holds back the next request that matches, and gives the function that lets it go once it has arrived. */
function holdNext(registry, pattern) {
  return new Promise((arrived) => {
    registry.before = ({ method, url }) => {
      if (!pattern.test(`${method} ${url}`)) return undefined;
      registry.before = undefined;
      return new Promise(arrived);
    };
  });
}

test('the artifact is the output, and the status says so', async () => {
  const { artifact, output, status, registry } = await pushedFleet();
  expect(await artifact('shop')).toBe(output('shop'));
  expect(status('shop').push).toMatchObject({
    state: 'pushed',
    artifact: `oci://${registry.host}/fleet/shop:latest`,
    revision: 1,
    digest: digestOf(registry.tags.get('fleet/shop')),
  });
});

test('a rollback moves the tag to the very digest that it had, and no blob is sent twice', async () => {
  const { change, settle, pipeline, registry, status } = await pushedFleet();
  await change({ ...shop('blue'), ...target('blog') });
  await rollback(pipeline, 'shop', 1);
  await settle();
  const [red, blue, again] = movesOf(registry);
  expect([again, blue === red, status('shop').push.revision]).toEqual([red, false, 1]);
  expect(registry.uploads).toEqual([...new Set(registry.uploads)]);
});

test('two fleets with equal output have equal digests', async () => {
  const [one, other] = [await pushedFleet(), await pushedFleet()];
  expect(movesOf(one.registry)).toEqual(movesOf(other.registry));
});

test('a held or failed render is not pushed', async () => {
  const { change, registry, status } = await pushedFleet();
  await change(target('shop', { namespace: 'elsewhere' }));
  expect(status('shop').state).toBe('held');
  await change({ 'targets/shop.yaml': 'a: [' });
  expect(movesOf(registry)).toHaveLength(1);
});

test.each([
  ['uploading', /^PUT .*shop\/blobs/, ['red', 'green']],
  ['moving the tag', /^PUT .*shop\/manifests/, ['red', 'blue', 'green']],
])('a job that stalls while %s never moves the tag back', async (_, request, colours) => {
  const pushed = await pushedFleet();
  const { pipeline, registry } = pushed;
  await render(pushed, shop('blue'));
  const holding = holdNext(registry, request);
  const older = runJob(pipeline, pushJob('shop'));
  const release = await holding;
  await render(pushed, shop('green'));
  const waits = new Promise((resolve) => vi.spyOn(pipeline.registry, 'pause').mockImplementationOnce(resolve));
  const newer = runJob(pipeline, pushJob('shop'));
  await Promise.race([newer, waits]);
  release();
  await Promise.all([older, newer]);
  expect(movesOf(registry)).toHaveLength(colours.length);
  expect(await pushed.artifact('shop')).toContain('green');
});

test('a registry that is down does not hold up the bucket, shows in the status, and is caught up by the sweep', async () => {
  const { change, settle, sweep, registry, status, output, artifact } = await pushedFleet(impatient);
  registry.before = () => 503;
  await expect(change(shop('blue'))).rejects.toThrow('503');
  expect(output('shop')).toContain('blue');
  const push = { state: 'failed', revision: 1, problem: { code: 'push-failed' } };
  expect(status('shop')).toMatchObject({ state: 'ready', revision: 2, problems: [], push });
  registry.before = undefined;
  await settle();
  await sweep();
  expect(await artifact('shop')).toBe(output('shop'));
  expect(status('shop').push).toMatchObject({ state: 'pushed', revision: 2 });
  expect(status('shop').push.problem).toBeUndefined();
});

test('a write of the tag that gets no answer keeps the lock, and the registry is then left alone', async () => {
  const pushed = await pushedFleet(impatient);
  const { pipeline, registry } = pushed;
  await render(pushed, shop('blue'));
  void holdNext(registry, /^PUT .*manifests/);
  await expect(runJob(pipeline, pushJob('shop'))).rejects.toThrow('ETIMEDOUT');
  const asked = registry.requests.length;
  const pause = vi.spyOn(pipeline.registry, 'pause').mockImplementation(async () => pushed.wait(LOCK_MS / 86_400_000));
  await expect(runJob(pipeline, pushJob('shop'))).rejects.toThrow('ETIMEDOUT');
  expect([pause.mock.calls.length, registry.requests.length]).toEqual([1, asked]);

  const later = vi.spyOn(performance, 'now').mockReturnValue(performance.now() + 600_000);
  onTestFinished(() => later.mockRestore());
  await pushed.sweep();
  expect(await pushed.artifact('shop')).toContain('blue');
});

test('the sweep restores tags that were deleted or moved, and otherwise writes nothing', async () => {
  const { sweep, registry, writes } = await pushedFleet();
  const before = new Map(registry.tags);
  registry.tags.delete('fleet/clusters/prod');
  registry.tags.set('fleet/shop', before.get('fleet/clusters/prod'));
  await sweep();
  expect(registry.tags).toEqual(before);
  registry.requests.length = 0;
  await sweep();
  expect(writes.filter((key) => /^(?:pushes|status)\//.test(key))).toEqual([]);
  expect(new Set(registry.requests.map(({ method }) => method))).toEqual(new Set(['HEAD']));
});

test('an idle sweep asks the registry about each tag, and reads no record of a target', async () => {
  const registry = await writableRegistry();
  const bucket = bucketFleet({ registry: openRegistry(`oci://${registry.host}/fleet`) });
  const names = Array.from({ length: 30 }, (_, index) => `shop${index}`);
  const targets = names.map((name) => target(name, { bundle: { name: 'app', version: '1.0.0' }, releaseName: name }));
  const template = 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: {{ .Release.Name }} }';
  await bucket.change(Object.assign(chart(template), { 'clusters/prod.yaml': profile('prod') }, ...targets));
  for (let round = 0; round < 3; round++) await bucket.sweep();
  registry.requests.length = 0;
  await bucket.sweep();
  expect(bucket.requests.filter((request) => !request.startsWith('list '))).toEqual(['get receipts/index']);
  expect(registry.requests.map(({ method }) => method)).toEqual(Array(registry.tags.size).fill('HEAD'));

  const before = new Map(registry.tags);
  registry.tags.delete('fleet/clusters/prod');
  registry.tags.set('fleet/shop7', before.get('fleet/shop8'));
  bucket.write({ 'pushes/targets/shop9': null });
  await bucket.sweep();
  expect(registry.tags).toEqual(before);
  expect(bucket.bucket.get('pushes/targets/shop9')).toBeDefined();
});

test('a registry that is set later gets every output from the sweep, and none is asked for before', async () => {
  const { registry } = await pushedFleet();
  const plain = fleet();
  await plain.change({ ...CHART, 'clusters/prod.yaml': profile('prod'), ...shop('red') });
  expect([plain.has('registry'), plain.status('shop').push]).toEqual([false, undefined]);
  plain.restart({ registry: openRegistry(`oci://${registry.host}/later`) });
  await plain.sweep();
  expect([...registry.tags.keys()]).toEqual(expect.arrayContaining(['later/shop', 'later/clusters/prod']));
});

test('lost records cost no push', async () => {
  const { sweep, registry, root } = await pushedFleet();
  registry.moves.length = 0;
  rmSync(`${root}/pushes`, { recursive: true });
  await sweep();
  expect(registry.moves).toEqual([]);
});

test('a login that has been changed is read again, and a refused one is not quoted', async () => {
  let password = 'first-secret';
  const { change, registry, status } = await pushedFleet((setting) =>
    openRegistry(setting, async () => ({ username: 'me', password })),
  );
  const demand = (wanted) => {
    registry.before = ({ headers }) =>
      headers.authorization !== basicAuthorization('me', wanted) && [401, { 'www-authenticate': 'Basic realm="x"' }];
  };
  demand(password);
  await change(shop('blue'));
  password = 'second-secret';
  demand(password);
  await change(shop('green'));
  demand('third-secret');
  await expect(change(shop('grey'))).rejects.toThrow('refused the login');
  expect(status('shop').push).toMatchObject({ revision: 3, problem: { code: 'login-refused' } });
  expect(JSON.stringify(status('shop'))).not.toContain('-secret');
});

test.each([
  'host/fleet',
  'https://host/fleet',
  'oci://host',
  'oci://me:pw@host/fleet',
  'oci://host/Fleet',
  'oci://host/fleet:v1',
  'oci://host/a/../b',
  'oci://host:99999/a',
])('%s is no address', (text) =>
  expect(() => parseRegistryAddress(text)).toThrow('LADING_REGISTRY: must be oci://host/prefix'),
);
