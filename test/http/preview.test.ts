import { expect, test } from 'vitest';
import { identifyBundle } from '../../shared/fleet/inputs/bundle-identity.ts';
import { recordLastAttempt } from '../../shared/fleet/run-job.ts';
import { localApi } from './local-api.ts';
import { chart, fleet, packed, target } from './shop.ts';

const shopApi = async (files, options = {}) =>
  localApi({ 'bundles/shop/1.0.0.tgz': await packed(chart('1.0.0')), ...files }, options);
const summary = ({ groups }) => groups.map(({ outcome, targets }) => `${outcome}: ${targets.join(' ')}`);

test('targets are grouped by what would happen to them', async () => {
  const api = await shopApi({ ...fleet(7), 'targets/exact.yaml': target('exact', { version: '1.0.0' }) });
  await api.call('POST', '/targets/shop-06/rollback', { revision: 1 });
  const upgrade = chart('1.1.0', {
    'templates/check.yaml': '{{ if eq (int .Values.replicas) 2 }}{{ fail "two is too few" }}{{ end }}',
    'templates/claim.yaml': `{{ if ne .Release.Name "shop-05" }}${chart('1.0.0')['templates/claim.yaml']}{{ end }}`,
    'templates/more.yaml':
      '{{ if eq (int .Values.replicas) 3 }}{apiVersion: v1, kind: Service, metadata: {name: x}}{{ end }}',
  });
  const preview = await api.preview(await packed(upgrade));
  expect(summary(preview)).toEqual([
    'failed: shop-01 shop-04',
    'held: shop-05',
    'changed: shop-00 shop-03',
    'changed: shop-02',
    'skipped: exact',
    'skipped: shop-06',
  ]);
  const { json } = await api.call('GET', `/previews/${preview.id}/shop-01`);
  expect(json.problems[0].message).toContain('two is too few');
});

test('a preview without YAML has the same results otherwise, and says that it has none', async () => {
  const api = await shopApi(fleet(3));
  const upgrade = await packed(chart('1.1.0'));
  const [whole, lean] = [await api.preview(upgrade), await api.preview(upgrade, { yaml: false })];
  const resultOf = ({ id }, query = '') => api.call('GET', `/previews/${id}/shop-01${query}`);
  expect(lean.groups).toEqual(whole.groups);
  expect((await resultOf(lean)).json).toEqual((await resultOf(whole)).json);
  expect((await resultOf(whole, '?yaml=true')).json.objects[0].yaml.after).toContain('1.1.0');
  expect(await resultOf(lean, '?yaml=true')).toMatchObject({
    status: 409,
    json: { detail: expect.stringContaining('without YAML') },
  });
});

test('the bundle being served changes nothing, since stored generated values are used', async () => {
  const api = await shopApi(fleet(2));
  expect(summary(await api.preview(await packed(chart('1.0.0'))))).toEqual(['unchanged: shop-00 shop-01']);
});

test('a bundle that nothing names is previewed on its implicit target', async () => {
  const api = await localApi({});
  const preview = await api.preview('{apiVersion: v1, kind: Service, metadata: {name: x}}', {
    fileName: 'My Page.yaml',
  });
  expect(summary(preview)).toEqual(['changed: my-page.default']);
});

test('a file is read in the format that its target names', async () => {
  const api = await localApi({ ...fleet(0), 'targets/a.yaml': `${target('a')}  format: manifests\n` });
  const files = { 'Chart.yaml': 'not: a chart', 'a.yaml': '{apiVersion: v1, kind: Service, metadata: {name: x}}' };
  expect(summary(await api.preview(await packed(files), { bundle: 'shop', version: '1.0.0' }))).toEqual(['changed: a']);
});

test('a file that cannot be read fails the preview, under its own name', async () => {
  const preview = await (await localApi({})).preview('not an archive');
  expect(preview).toMatchObject({ state: 'failed', problems: [{ file: 'upload.tgz' }] });
});

test('a preview needs its file, survives a last attempt that succeeds, and expires', async () => {
  let now = Date.now();
  const api = await shopApi(fleet(1), { clock: () => now });
  const { json } = await api.call('POST', '/previews', { fileName: 'a.tgz', size: 1 });
  expect((await api.call('POST', `/previews/${json.id}/start`)).status).toBe(409);
  const { id } = await api.preview(await packed(chart('1.1.0')));
  await recordLastAttempt(api.pipeline, { type: 'preview', id, target: 'shop-00' });
  expect(summary((await api.call('GET', `/previews/${id}`)).json)).toEqual(['changed: shop-00']);
  now += 25 * 60 * 60 * 1000;
  expect((await api.call('GET', `/previews/${id}`)).status).toBe(404);
});

test.each([
  [{}, 'build/shop-1.2.0-rc.1.tgz', 'shop', '1.2.0-rc.1'],
  [{}, 'shop/v2.zip', 'shop', 'v2'],
  [{}, '/sites/2fa_site', '2fa-site', undefined],
  [{}, '1.0.0.yaml', undefined, '1.0.0'],
  [{ name: 'own', version: '3.0.0' }, 'shop/1.0.0', 'own', '3.0.0'],
  [{ name: 'own', version: '3.0.0' }, '/fleet/bundles/shop/1.0.0', 'shop', '1.0.0'],
])('a bundle that says %j at %s is %s %s', (own, path, name, version) => {
  expect(identifyBundle(own, path)).toEqual({ name, version });
});

test('a chart with a template that does not parse is refused, although no target takes its version', async () => {
  const api = await shopApi({ 'targets/exact.yaml': target('exact', { version: '1.0.0' }) });
  const broken = await packed(chart('2.0.0', { 'templates/broken.yaml': '{{ if .Values.x }' }));
  for (const request of [{}, { bundle: 'shop', version: '2.0.0' }]) {
    const problems = [{ file: expect.stringContaining('templates/broken.yaml'), line: 1 }];
    expect(await api.preview(broken, request)).toMatchObject({ state: 'failed', problems });
  }
});
