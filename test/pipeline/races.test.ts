import { expect, test } from 'vitest';
import { LIMITS } from '../../shared/kube/limits.ts';
import { reconcile } from '../../shared/pipeline/reconcile.ts';
import { systemEntropy } from '../../shared/pipeline/system.ts';
import { writeFiles } from '../support/command.ts';
import { configMap, fleet, manifests, targetFile } from './fleet.ts';

const version = (number) => ({ [`bundles/app/${number}.yaml`]: manifests(configMap('settings', { number })) });

/** Runs `meanwhile` just after the first call of a store's method on a key. */
function after(store, method, key, meanwhile) {
  const real = store[method].bind(store);
  store[method] = async (called, ...rest) => {
    const result = await real(called, ...rest);
    if (called === key) {
      store[method] = real;
      meanwhile();
    }
    return result;
  };
}

test('a version uploaded after a target was pinned is never published to it, even by a job that read it before', async () => {
  const { root, pipeline, change, status } = fleet();
  await change({ ...version('1.0.0'), 'targets/web.yaml': targetFile('web') });
  const pinned = targetFile('web', { bundle: { name: 'app', version: '1.0.0' } });
  after(pipeline.store, 'get', 'targets/web.yaml', () =>
    writeFiles(root, { 'targets/web.yaml': pinned, ...version('2.0.0') }),
  );
  await reconcile(pipeline, 'web');
  expect(status('web').history.map(({ provenance }) => provenance.bundle.version)).toEqual(['1.0.0']);
});

test('the implicit target steps down although the job that first named its bundle died after committing', async () => {
  const { pipeline, change, status } = fleet();
  await change(version('1.0.0'));
  after(pipeline.store, 'put', 'status/web.json', () => {
    throw new Error('timed out');
  });
  await change({ 'targets/web.yaml': targetFile('web') });
  expect([status('web').state, status('app.default').state]).toEqual(['ready', 'orphaned']);
});

test("a slow render is not charged to another's time limit", async () => {
  let now = Date.now();
  const slowEntropy = {
    ...systemEntropy,
    bytes(count) {
      now += LIMITS.renderMs + 1;
      return systemEntropy.bytes(count);
    },
  };
  const { root, pipeline, status } = fleet({ clock: () => now, entropy: slowEntropy });
  writeFiles(root, {
    'bundles/app/1.0.0/Chart.yaml': 'apiVersion: v2\nname: app\nversion: 1.0.0\n',
    'bundles/app/1.0.0/templates/settings.yaml': manifests(
      configMap('{{ if .Values.slow }}{{ randAlpha 8 }}{{ end }}x'),
    ),
    'targets/slow.yaml': targetFile('slow', { values: { slow: true } }),
    'targets/quick.yaml': targetFile('quick', { values: { slow: false } }),
  });
  await Promise.all([reconcile(pipeline, 'slow'), reconcile(pipeline, 'quick')]);
  expect([status('slow').state, status('quick').state]).toEqual(['failed', 'ready']);
});
