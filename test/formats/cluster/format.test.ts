import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cluster } from '../../../shared/formats/cluster/index.ts';
import { savedForms } from '../../config/saved-forms.ts';
import { projectRoot } from '../../support/command.ts';
import { configFor, object, textOf, unpack } from './configs.ts';

const example = readFileSync(join(projectRoot, 'examples/bundles/edge-cluster/1.0.0.yaml'), 'utf8');
const recognises = (content) => cluster.recognises(new Map([['EDGE.YAML', Buffer.from(content)]]));
const capiCluster = { apiVersion: 'cluster.x-k8s.io/v1beta2', kind: 'Cluster', metadata: { name: 'edge' } };

test('the example is defaulted, and gets the fields that its CRDs require', async () => {
  const { ofKind, warnings } = await unpack(example);
  expect(warnings).toEqual([]);
  expect(ofKind('Cluster').spec).toMatchObject({
    kubernetesVersion: '1.30',
    workerNodeGroupConfigurations: [{ name: 'md-0', count: 2 }],
  });
  expect(ofKind('VSphereDatacenterConfig').spec).toMatchObject({
    network: '/north/network/edge-vlan',
    insecure: false,
    thumbprint: '',
  });
  expect(ofKind('VSphereMachineConfig').spec).toMatchObject({
    memoryMiB: 8192,
    folder: '',
    users: [{ name: 'ec2-user' }],
  });
  expect(ofKind('FluxConfig').spec).toMatchObject({ branch: 'main', clusterConfigPath: 'clusters/edge' });
});

test.each(savedForms(example))('a file with %s gives the same', async (_, bytes) => {
  expect(recognises(bytes)).toBe(true);
  expect((await unpack(bytes)).objects).toEqual((await unpack(example)).objects);
});

test('all problems come together, with line, field and object', async () => {
  const broken = example.replace('count: 3', 'count: 2').replace('  server: vcenter.example.com\n', '');
  await expect(unpack(broken)).rejects.toThrow(
    'edge.yaml:14: spec.controlPlaneConfiguration.count: must be odd unless etcd is external (in Cluster/edge)\n' +
      'edge.yaml:26: spec.server: is required (in VSphereDatacenterConfig/edge)',
  );
});

test('an unknown field is kept, with a warning', async () => {
  const { ofKind, warnings } = await unpack(example.replace('  datastore:', '  numCPU: 4\n  datastore:'));
  expect(ofKind('VSphereMachineConfig').spec.numCPU).toBe(4);
  expect(warnings).toMatchObject([{ line: 36, message: expect.stringContaining('did you mean "numCPUs"?') }]);
});

test('a GitOpsConfig brings a FluxConfig', async () => {
  const config = configFor('Docker');
  Object.assign(config.cluster.spec, {
    gitOpsRef: { kind: 'GitOpsConfig', name: 'git' },
    managementCluster: { name: 'hub' },
  });
  const github = { owner: 'example', repository: 'fleet', personal: true };
  const { ofKind } = await unpack(textOf({ ...config, git: object('GitOpsConfig', 'git', { flux: { github } }) }));
  const spec = { github, branch: 'main', clusterConfigPath: 'clusters/hub', systemNamespace: 'flux-system' };
  expect(ofKind('FluxConfig')).toEqual(object('FluxConfig', 'git', spec));
});

test("CloudStack's older zones become availability zones", async () => {
  const config = configFor('CloudStack');
  const { zones, ...shared } = config.datacenter.spec;
  expect((await unpack(textOf(config))).ofKind('CloudStackDatacenterConfig').spec).toEqual({
    availabilityZones: [{ name: 'default-az-0', zone: zones[0], credentialsRef: 'global', ...shared }],
  });
});

test('other objects pass through, and there is exactly one Cluster of our group', async () => {
  const config = configFor('Docker');
  expect((await unpack(textOf({ ...config, capiCluster }))).objects.at(-1)).toEqual(capiCluster);
  expect(recognises(textOf({ datacenter: config.datacenter, capiCluster }))).toBe(false);
  await expect(unpack(textOf({ capiCluster }))).rejects.toThrow('has no Cluster');
  await expect(unpack(textOf({ ...config, again: config.cluster }))).rejects.toThrow('a second Cluster');
});

test('the later of two objects with one name wins, and a spare one is published as written', async () => {
  const config = configFor('VSphere');
  const later = object('VSphereMachineConfig', 'nodes', { ...config.machine.spec, numCPUs: 8 });
  const spare = object('VSphereMachineConfig', 'spare', {});
  const { objects, warnings } = await unpack(textOf({ ...config, later, spare }));
  expect(objects.slice(2)).toEqual([expect.objectContaining({ spec: expect.objectContaining({ numCPUs: 8 }) }), spare]);
  expect(warnings.map(({ message }) => message)).toEqual([
    expect.stringContaining('is replaced'),
    expect.stringContaining('does not refer'),
  ]);
});

test("objects end up in the Cluster's namespace, or are refused", async () => {
  const config = configFor('Nutanix');
  config.cluster.metadata.namespace = 'sites';
  await expect(unpack(textOf(config))).rejects.toThrow('metadata.namespace: must be "sites"');
  config.datacenter.metadata.namespace = 'sites';
  expect((await unpack(textOf(config))).ofKind('NutanixMachineConfig').metadata.namespace).toBe('sites');
});

test('an annotation stands in for a feature flag', async () => {
  const config = configFor('Docker');
  config.cluster.spec.controlPlaneConfiguration.apiServerExtraArgs = { v: 2 };
  config.cluster.metadata.annotations = { 'lading/feature-gates': 'APIServerExtraArgs' };
  expect((await unpack(textOf(config))).ofKind('Cluster').spec.controlPlaneConfiguration.apiServerExtraArgs).toEqual({
    v: '2',
  });
});

test('the items of a List are read like documents', async () => {
  const list = JSON.stringify({ apiVersion: 'v1', kind: 'List', items: Object.values(configFor('Docker')) });
  const text = list.replace('"1.33"', '1.30');
  expect(recognises(text)).toBe(true);
  expect((await unpack(text)).ofKind('Cluster').spec.kubernetesVersion).toBe('1.30');
});
