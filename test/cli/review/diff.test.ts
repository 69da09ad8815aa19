import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lading, scratchFolder, writeFiles } from '../../support/command.ts';
import { serveDeployment } from '../../support/gateway.ts';
import { chartFiles, cluster, commitAll, fleetFiles, git, set } from './fleet.ts';

/** A file that is changed to undefined is deleted. */
function differ(changes, base = {}) {
  const before = { ...fleetFiles(), ...base };
  const after = Object.fromEntries(Object.entries({ ...before, ...changes }).filter(([, text]) => text !== undefined));
  const args = ['diff', '--dir', scratchFolder(after), '--base', scratchFolder(before)];
  return (...flags) => lading([...args, ...flags]);
}

const outcomes = ({ out }) => Object.fromEntries(JSON.parse(out).targets.map(({ name, outcome }) => [name, outcome]));

describe('against a base', () => {
  test('an upgrade is said once, with its image first and its labels folded', async () => {
    expect(await differ({ 'targets/web.yaml': set({ version: '1.1.0' }) })()).toEqual({
      code: 0,
      err: '',
      out: `8 targets would change

Images
  ~ registry.example/web:1.0.0 -> 1.1.0  (8 targets: all with lading/set=web)

web 1.0.0 -> 1.1.0, 8 targets: all with lading/set=web
  = version labels of 3 objects (app.kubernetes.io/version: 1.0.0 -> 1.1.0, helm.sh/chart: web-1.0.0 -> web-1.1.0)
  ~ Deployment/apps/web
    ~ spec.template.spec.containers[name=web].image: "registry.example/web:1.0.0" -> "registry.example/web:1.1.0"
`,
    });
  });

  test('JSON lists the affected targets and no others', async () => {
    const diff = differ({
      'clusters/c0.yaml': undefined,
      'clusters/c1.yaml': cluster('c1', 'staging', '{ replicas: 5 }'),
      'clusters/c2.yaml': cluster('c2', 'prod', '{}'),
      'clusters/c3.yaml': `# Only a comment.\n${cluster('c3', 'prod')}`,
      'clusters/new.yaml': cluster('new', 'prod'),
      'targets/web.yaml': set({
        more: '  overrides: [{ clusters: lading/cluster=c4, template: { namespace: edge } }]',
      }),
    });
    const result = await diff('--json');
    expect(result.code).toBe(1);
    expect(outcomes(result)).toEqual({
      'web.c0': 'removed',
      'web.c1': 'changed',
      'web.c2': 'failed',
      'web.c4': 'held',
      'web.new': 'added',
    });
    expect(outcomes(await diff('--json', '-l', 'env=staging'))).toEqual({ 'web.c0': 'removed', 'web.c1': 'changed' });
  });

  test('a change of namespace reads as a move', async () => {
    const { out, code } = await differ({ 'targets/web.yaml': set({ namespace: 'edge' }) })();
    expect(code).toBe(0);
    expect(out).toMatch(/^8 targets would be held\n/);
    expect(out).toMatch(/\n {2}~ 3 objects move from namespace apps to edge\n$/);
  });

  test('a renamed target is compared with its predecessor, and held if it does not name that', async () => {
    const plain = (name, more = '') => `apiVersion: lading/v1
kind: Target
metadata: { name: ${name} }
spec: { bundle: { name: web, version: 1.0.0 }, clusterRef: c0, releaseName: shop, values: { replicas: 1 }${more} }`;
    const renamed = (more) =>
      differ(
        { 'targets/old.yaml': undefined, 'targets/new.yaml': plain('new', more) },
        { 'targets/old.yaml': plain('old') },
      );
    expect((await renamed(', renamedFrom: old')()).out).toMatch(/1 target: new\n {2}~ old is renamed new\n$/);
    expect(outcomes(await renamed('')('--json'))).toEqual({ old: 'removed', new: 'held' });
  });

  test('a failure that was there before is set apart, and a mended target is not called new', async () => {
    const broken = { 'clusters/c2.yaml': cluster('c2', 'prod', '{ replicas: null }') };
    const diff = differ({ 'values/web-prod.yaml': 'motto: onwards\n' }, broken);
    const text = await diff();
    expect(text.code).toBe(0);
    expect(text.out).toMatch(/1 target failed before this change too: web.c2\n.*replicas must be set/);
    const { out } = await diff('--json');
    expect(JSON.parse(out).failing).toMatchObject([{ name: 'web.c2' }]);
    expect(outcomes({ out })).not.toHaveProperty(['web.c2']);
    const mended = await differ({ 'targets/web.yaml': set() }, { 'targets/web.yaml': 'kind: [' })('--json');
    expect(Object.values(outcomes(mended))).toEqual(Array(8).fill('changed'));
  });

  test('a set that the change breaks fails its members, and removes none', async () => {
    const result = await differ({ 'targets/web.yaml': 'kind: [' })('--json');
    expect(result.code).toBe(1);
    expect(new Set(Object.values(outcomes(result)))).toEqual(new Set(['failed']));
  });

  test('no form shows a password, and both sides get the same generated ones', async () => {
    const diff = differ({ 'values/common.yaml': 'password: second-password\nmotto: try second-password\n' });
    for (const flags of [[], ['--json'], ['--markdown'], ['--yaml']]) {
      const { out } = await diff(...flags);
      expect(out).toContain('try ***');
      expect(out).not.toMatch(/(first|second)-password|session.*(before|after)/);
    }
  });

  test('a Git revision is read without touching the repository, with the fleet in a subfolder', async () => {
    const repository = scratchFolder({ 'README.md': 'Before the fleet.\n' });
    const [fleet, temporary] = [join(repository, 'the fleet'), scratchFolder()];
    commitAll(repository);
    writeFiles(fleet, fleetFiles(2));
    commitAll(repository);
    writeFiles(fleet, { 'clusters/c1.yaml': cluster('c1', 'staging', '{ replicas: 5 }') });
    const status = git(repository, 'status', '--porcelain');
    const diff = (base) =>
      lading(['diff', '--dir', fleet, `--base=${base}`, '--json'], { env: { TMPDIR: temporary, GIT_DIR: '.git' } });
    expect(outcomes(await diff('HEAD'))).toEqual({ 'web.c1': 'changed' });
    expect(outcomes(await diff('HEAD~1'))).toEqual({ 'web.c0': 'added', 'web.c1': 'added' });
    for (const base of ['nowhere', '--output=x']) {
      expect(await diff(base)).toMatchObject({ code: 1, out: '', err: expect.stringContaining('no such revision') });
    }
    expect([git(repository, 'status', '--porcelain'), readdirSync(temporary)]).toEqual([status, []]);
  });
});

test('a chart that is a path outside the fleet folder is compared with its version in Git', async () => {
  const source = set().replace('version: 1.0.0', 'source: ../charts/web');
  const repository = scratchFolder(chartFiles('1.0.0', 'charts/web'));
  writeFiles(join(repository, 'fleet'), { ...fleetFiles(1), 'targets/web.yaml': source });
  commitAll(repository);
  writeFiles(repository, chartFiles('1.1.0', 'charts/web'));
  const { out } = await lading(['diff', '--dir', 'fleet', '--base', 'HEAD'], { cwd: repository });
  expect(out).toMatch(/^1 target would change\n\nImages\n.*web:1.0.0 -> 1.1.0/);
});

test('against the deployed fleet, its generated values, guards and pins count, and nothing is published', async () => {
  const { url, read, requests } = await serveDeployment();
  const folder = scratchFolder(fleetFiles(5));
  const run = (...args) => lading(args, { env: { LADING_URL: url }, cwd: folder });
  expect((await run('sync', '--wait')).code).toBe(0);
  await run('rollback', 'web.c4', '1');
  expect((await run('diff', '--dir', '.')).out).toBe('No target would change\n');

  rmSync(join(folder, 'clusters/c0.yaml'));
  const more = '  overrides: [{ clusters: lading/cluster=c1, template: { namespace: edge } }]';
  writeFiles(folder, {
    'targets/web.yaml': set({ version: '1.1.0', more }),
    'clusters/new.yaml': cluster('new', 'prod'),
  });
  const start = requests.length;
  const [json, yaml] = [await run('diff', '--dir', '.', '--json'), await run('diff', '--dir', '.', '--yaml')];
  expect(outcomes(json)).toEqual({
    'web.c0': 'removed',
    'web.c1': 'held',
    'web.c2': 'changed',
    'web.c3': 'changed',
    'web.new': 'added',
  });
  expect(JSON.parse(json.out).skipped).toMatchObject([{ name: 'web.c4' }]);
  expect(json.out).not.toContain('stringData.session');
  expect(yaml.out).toMatch(/\+ +kind: Secret$/m);
  const [, session] = /session: "?(\w+)/.exec(await read('rendered/web.c2/manifests.yaml'));
  expect(json.out + yaml.out).not.toMatch(new RegExp(`${session}|first-password`));
  const written = requests.slice(start).filter(({ action }) => /^(Put|Delete)Object/.test(action));
  expect(written.map(({ key }) => key).filter((key) => !key.startsWith('previews/'))).toEqual([]);
}, 120_000);
