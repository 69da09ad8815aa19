import { expect, test } from 'vitest';
import { configMap, hook, job } from '../objects.ts';
import { endJob, eventually, siteIn } from '../site.ts';

const app = (version) => configMap('app', { version });
const ranIn = ({ results }) => Object.keys(results).filter((name) => results[name] === 'ran');

export function hooks(plane) {
  test('hooks run by phase and weight, on install and on a change, and not on a repeat', async () => {
    const site = siteIn(plane);
    const all = [
      hook(configMap('after'), 'post-install,post-upgrade'),
      hook(configMap('a-second'), 'pre-install', { weight: 10 }),
      hook(configMap('b-first'), 'pre-install', { weight: -1 }),
      hook(configMap('upgrade'), 'pre-upgrade'),
    ];
    await site.apply([app('1'), ...all]);
    const written = async () =>
      (await site.get('configmaps')).items
        .map(({ metadata }) => metadata)
        .sort((a, b) => a.resourceVersion - b.resourceVersion);
    const installed = await written();
    expect(installed.map(({ name }) => name)).toEqual(['b-first', 'a-second', 'app', 'after']);
    expect(ranIn(await site.apply([app('1'), ...all], ['--prune']))).toEqual([]);
    expect(await written()).toEqual(installed);
    await site.apply([app('2'), ...all], ['--prune']);
    const upgraded = await written();
    expect(upgraded.map(({ name }) => name)).toEqual(['b-first', 'a-second', 'upgrade', 'app', 'after']);
    expect(upgraded.at(-1).uid).not.toBe(installed.at(-1).uid);
  });

  test('a hook Job holds back the rest, and is deleted by its policy with the hooks it needed', async () => {
    const site = siteIn(plane);
    const policy = 'hook-succeeded';
    const objects = [
      app('1'),
      hook(configMap('script'), 'pre-install', { weight: -1, policy }),
      hook(job('migrate'), 'pre-install', { policy }),
    ];
    const applied = site.apply(objects);
    await eventually(() => site.names('jobs')).toEqual(['migrate']);
    expect(await site.names('configmaps')).toEqual(['script']);
    await endJob(site, 'migrate');
    await applied;
    expect(ranIn(await site.apply(objects))).toEqual([]);
    expect([await site.names('jobs'), await site.names('configmaps')]).toEqual([[], ['app']]);
  });

  test('a failed hook stops the apply, and the next try runs it anew', async () => {
    const site = siteIn(plane);
    const objects = [app('1'), hook(job('migrate'), 'pre-install')];
    const [failed] = await Promise.all([site.tryApply(objects), endJob(site, 'migrate', 'Failed')]);
    expect(failed).toMatchObject({ code: 1, results: { 'Job/migrate': 'failed', 'ConfigMap/app': 'not applied' } });
    expect(failed.err).toContain('BackoffLimitExceeded');
    const [again] = await Promise.all([site.apply(objects), endJob(site, 'migrate')]);
    expect(again.results).toMatchObject({ 'Job/migrate': 'ran', 'ConfigMap/app': 'created' });
  });

  test.each([
    ['Complete', 0],
    ['Failed', 1],
  ])('a Job that is deleted as soon as it is %s gives the exit code %i', async (outcome, code) => {
    const site = siteIn(plane);
    const { child, closed } = await site.start([app('1'), hook(job('brief'), 'pre-install')]);
    await eventually(() => site.names('jobs')).toEqual(['brief']);
    child.kill('SIGSTOP');
    await endJob(site, 'brief', outcome);
    await site.k(['delete', 'job/brief']);
    child.kill('SIGCONT');
    expect((await closed)[0]).toBe(code);
    expect(await site.names('configmaps')).toEqual(code === 0 ? ['app'] : []);
  });

  test('after a timeout, the next try waits for the same Job and repeats no finished phase', async () => {
    const site = siteIn(plane);
    const objects = [
      app('1'),
      hook(configMap('before'), 'pre-install'),
      hook(job('seed'), 'post-install', { policy: 'hook-failed' }),
    ];
    expect((await site.tryApply(objects, ['--timeout=1s'])).code).toBe(1);
    const { uid } = (await site.get('job/seed')).metadata;
    await endJob(site, 'seed');
    expect(ranIn(await site.apply(objects))).toEqual(['Job/seed']);
    expect((await site.get('job/seed')).metadata.uid).toBe(uid);
  });

  test('install hooks run again once the release has been removed, and never over a live one', async () => {
    const site = siteIn(plane);
    const objects = [app('1'), hook(configMap('init'), 'pre-install')];
    await site.apply(objects);
    await site.k(['delete', 'configmaps', '--all']);
    expect(ranIn(await site.apply(objects))).toEqual(['ConfigMap/init']);
    await plane.kubectl(['delete', 'secret', '-n', 'kube-system', `lading.${site.name}`]);
    expect(ranIn(await site.apply(objects))).toEqual([]);
  });

  test("a hook never deletes someone else's object of the same name", async () => {
    const site = siteIn(plane);
    await site.apply([app('1')]);
    await site.k(['create', 'configmap', 'theirs', '--from-literal=precious=yes']);
    const clash = hook(configMap('theirs'), 'pre-upgrade', { policy: 'before-hook-creation,hook-succeeded' });
    for (const version of ['2', '3']) await site.tryApply([app(version), clash]);
    expect((await site.get('configmap/theirs')).data).toEqual({ precious: 'yes' });
  });
}
