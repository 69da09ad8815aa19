import { expect, test } from 'vitest';
import { annotated, claim, configMap, crd, deployment, hook, job, object } from '../objects.ts';
import { endJob, eventually, siteIn } from '../site.ts';

const base = configMap('base');

export function pruning(plane) {
  test('an object stays listed as stale until an apply prunes it', async () => {
    const site = siteIn(plane);
    await site.apply([base, configMap('old')]);
    expect((await site.apply([base])).results['ConfigMap/old']).toBe('stale');
    expect((await site.apply([base], ['--prune'])).results['ConfigMap/old']).toBe('pruned');
    expect(await site.names('configmaps')).toEqual(['base']);
  });

  test('spares what the target did not create, even with its label', async () => {
    const site = siteIn(plane);
    await site.apply([base, configMap('remade')]);
    await site.k(['delete', 'configmap/remade']);
    for (const name of ['remade', 'adopted', 'copy']) await site.k(['create', 'configmap', name]);
    await site.k(['label', 'configmap', 'remade', 'copy', `lading/target=${site.name}`]);
    expect((await site.apply([base, configMap('adopted')])).out).toContain('adopted: it existed already');
    await site.apply([base], ['--prune']);
    expect(await site.names('configmaps')).toEqual(['adopted', 'base', 'copy', 'remade']);
  });

  test('spares keep objects always, and CRDs, Namespaces and claims until asked', async () => {
    const site = siteIn(plane);
    const kept = annotated(configMap('kept'), { 'helm.sh/resource-policy': 'keep' });
    const spare = `${site.name}-spare`;
    await site.apply([base, kept, claim('disk'), crd('old.example.test', 'Relic'), object('v1', 'Namespace', spare)]);
    const stale = [
      'PersistentVolumeClaim/disk',
      'CustomResourceDefinition/relics.old.example.test',
      `Namespace/${spare}`,
    ];
    const all = (action) => ({
      'ConfigMap/kept': 'spared',
      ...Object.fromEntries(stale.map((name) => [name, action])),
    });
    expect((await site.apply([base], ['--prune'])).results).toMatchObject(all('spared'));
    const asked = stale.flatMap((name) => ['--also-prune', name.split('/')[0]]);
    expect((await site.apply([base], ['--prune', ...asked])).results).toMatchObject(all('pruned'));
    await eventually(() => site.get('crd/relics.old.example.test')).toBeUndefined();
    expect(await site.names('configmaps')).toEqual(['base', 'kept']);
  });

  test('spares a Namespace or CRD whose deletion would take current objects along', async () => {
    const site = siteIn(plane);
    const fern = object('wood.example.test/v1', 'Fern', 'green');
    const spec = { createNamespace: false };
    await site.apply([fern, crd('wood.example.test', 'Fern'), object('v1', 'Namespace', site.namespace)], [], spec);
    const { results } = await site.apply(
      [fern],
      ['--prune', '--also-prune=Namespace', '--also-prune=CustomResourceDefinition'],
      spec,
    );
    expect(Object.values(results)).toEqual(['unchanged', 'spared', 'spared']);
  });

  test('a failed apply prunes nothing, and what it created is pruned later', async () => {
    const site = siteIn(plane);
    await site.apply([base, configMap('old')]);
    expect((await site.tryApply([base, configMap('passing'), deployment('Bad_Name')], ['--prune'])).code).toBe(1);
    expect(await site.names('configmaps')).toEqual(['base', 'old', 'passing']);
    await site.apply([base], ['--prune']);
    expect(await site.names('configmaps')).toEqual(['base']);
  });

  test('what a killed apply created is pruned later', async () => {
    const site = siteIn(plane);
    const { child, closed } = await site.start([deployment('orphan')], ['--wait']);
    await eventually(() => site.names('deployments')).toEqual(['orphan']);
    child.kill('SIGKILL');
    await closed;
    expect((await site.apply([base], ['--prune'])).results['Deployment/orphan']).toBe('pruned');
  });

  test('an apply that a later one has overtaken prunes nothing', async () => {
    const site = siteIn(plane);
    await site.apply([base, configMap('back')]);
    const slow = site.tryApply([base, hook(job('slow'), 'post-upgrade')], ['--prune']);
    await eventually(() => site.names('jobs')).toEqual(['slow']);
    await site.apply([base, configMap('back'), configMap('newer')]);
    await endJob(site, 'slow');
    expect(await slow).toMatchObject({ code: 1, err: expect.stringContaining('another apply') });
    expect(await site.names('configmaps')).toEqual(['back', 'base', 'newer']);
  });

  test('an empty file prunes nothing', async () => {
    const site = siteIn(plane);
    await site.apply([base]);
    expect(await site.applyText('---\n# nothing\n', ['--prune'])).toMatchObject({
      code: 0,
      err: expect.stringContaining('nothing is pruned'),
    });
    expect(await site.names('configmaps')).toEqual(['base']);
  });
}
