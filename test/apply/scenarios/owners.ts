import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lading, referenceRoot, scratchFolder } from '../../support/command.ts';
import { annotated, configMap, crd, fileOf, object } from '../objects.ts';
import { eventually, siteIn } from '../site.ts';

const ownedBy = (site, more = {}) => ({
  owner: { apiVersion: 'v1', kind: 'ConfigMap', name: 'owner', namespace: site.namespace, ...more },
});

async function siteWithOwner(plane) {
  const site = siteIn(plane);
  await site.k(['create', 'namespace', site.namespace]);
  await site.k(['create', 'configmap', 'owner']);
  return site;
}

export function owners(plane) {
  test('deleting an owner that was bound late collects exactly the objects that refer to it', async () => {
    const site = await siteWithOwner(plane);
    const role = object('rbac.authorization.k8s.io/v1', 'ClusterRole', site.name);
    const objects = [
      configMap('bound'),
      annotated(configMap('kept'), { 'helm.sh/resource-policy': 'keep' }),
      configMap(site.name, {}, { namespace: 'default' }),
      role,
    ];
    await site.apply(objects, [], ownedBy(site));
    const { uid } = (await site.get('configmap/owner')).metadata;
    expect((await site.get('configmap/bound')).metadata.ownerReferences).toMatchObject([{ uid, controller: true }]);
    expect(new Set(Object.values((await site.apply(objects, [], ownedBy(site))).results))).toEqual(
      new Set(['unchanged']),
    );
    await site.k(['delete', 'configmap/owner']);
    await eventually(() => site.names('configmaps')).toEqual(['kept']);
    const survivors = await plane.kubectl([
      'get',
      '-n',
      'default',
      `configmap/${site.name}`,
      `clusterrole/${site.name}`,
      `namespace/${site.name}`,
      '-o',
      'json',
    ]);
    expect(JSON.parse(survivors).items.map(({ metadata }) => metadata.ownerReferences)).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });

  test.each([
    ['a wrong uid', { uid: '00000000-0000-4000-8000-000000000000' }, 'not the one in the file'],
    [
      'a uid whose owner does not exist',
      { name: 'absent', uid: '00000000-0000-4000-8000-000000000000' },
      'does not exist',
    ],
  ])('%s stops the apply before any write', async (_, owner, reason) => {
    const site = await siteWithOwner(plane);
    const { code, err } = await site.tryApply(
      [configMap('doomed'), crd('never.example.test', 'Unicorn')],
      [],
      ownedBy(site, owner),
    );
    expect({ code, err }).toEqual({ code: 1, err: expect.stringContaining(reason) });
    expect(await plane.kubectl(['get', 'configmaps,crds,secrets', '-A', '-o', 'name'])).not.toMatch(
      new RegExp(`doomed|unicorns|lading.${site.name}$`, 'm'),
    );
  });

  test('the right uid applies, and a later owner replaces it', async () => {
    const site = await siteWithOwner(plane);
    await site.apply(
      [configMap('bound')],
      [],
      ownedBy(site, { uid: (await site.get('configmap/owner')).metadata.uid }),
    );
    await site.k(['create', 'configmap', 'heir']);
    await site.apply([configMap('bound')], [], ownedBy(site, { name: 'heir' }));
    expect((await site.get('configmap/bound')).metadata.ownerReferences).toMatchObject([{ name: 'heir' }]);
  });

  test('an absent owner is a warning, and one in the same file is bound in one apply and not pruned from under its objects', async () => {
    const site = siteIn(plane);
    const spec = ownedBy(site, { kind: 'Service' });
    expect((await site.apply([configMap('bound')], [], spec)).err).toContain('this owner does not exist');
    await site.apply([configMap('bound'), object('v1', 'Service', 'owner', { spec: { clusterIP: 'None' } })], [], spec);
    expect((await site.get('configmap/bound')).metadata.ownerReferences).toMatchObject([
      { kind: 'Service', name: 'owner' },
    ]);
    expect((await site.get('service/owner')).metadata.ownerReferences).toBeUndefined();
    expect((await site.apply([configMap('bound')], ['--prune'], spec)).results['Service/owner']).toBe('spared');
  });

  test('in olm mode, namespaced objects are bound to the live ClusterServiceVersion', async () => {
    const site = siteIn(plane);
    const standIns = [
      crd('operators.coreos.com', 'ClusterServiceVersion', { versions: ['v1alpha1'] }),
      crd('operators.coreos.com', 'OperatorGroup'),
      crd('monitoring.coreos.com', 'ServiceMonitor'),
    ];
    expect((await site.applyText(fileOf(standIns))).code).toBe(0);
    const spec = { namespace: site.namespace, createNamespace: true, olm: { install: 'olm' } };
    const folder = scratchFolder({
      'target.yaml': JSON.stringify({ apiVersion: 'lading/v1', kind: 'Target', metadata: { name: site.name }, spec }),
    });
    const rendered = await lading([
      'render',
      join(referenceRoot, 'corpus/olm/memcached-go/bundle'),
      '--target',
      join(folder, 'target.yaml'),
    ]);
    expect(await site.applyText(rendered.out), rendered.err).toMatchObject({
      code: 0,
      err: expect.stringContaining('created'),
    });
    const [{ metadata: csv }] = (await site.get('clusterserviceversions')).items;
    const all = (await site.get('roles,rolebindings,serviceaccounts,services')).items;
    const items = all.filter(({ metadata }) => metadata.ownerReferences);
    expect(items).toEqual(all.filter(({ metadata }) => metadata.annotations['lading/csv-owner']));
    expect(new Set(items.map(({ kind }) => kind)).size).toBe(4);
    for (const { metadata } of items)
      expect(metadata.ownerReferences).toMatchObject([{ uid: csv.uid, controller: false, blockOwnerDeletion: false }]);
  });
}
