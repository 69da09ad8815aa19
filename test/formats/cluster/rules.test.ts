import { rootCertificates } from 'node:tls';
import { expect, test } from 'vitest';
import { configFor, object, PROVIDERS, textOf, unpack } from './configs.ts';

const CONTROL_PLANE = 'controlPlaneConfiguration';
const WORKER = 'workerNodeGroupConfigurations.0';

/** The fields at fault after setting dotted paths under the specs of a valid config's objects. */
async function faultsOf(provider, changes, extras = {}) {
  const config = { ...configFor(provider), ...structuredClone(extras) };
  for (const [path, value] of Object.entries(changes)) {
    const [name, ...keys] = path.split('.');
    const parent = keys.slice(0, -1).reduce((map, key) => (map[key] ??= {}), config[name].spec);
    parent[keys.at(-1)] = value;
  }
  return unpack(textOf(config)).then(
    () => [],
    (error) => error.problems.map(({ field }) => field.replace('spec.', '').replace(/\[(\d+)\]/g, '.$1')),
  );
}

test.each(PROVIDERS)('the least config for %s is valid', async (provider) => {
  expect(await faultsOf(provider, {})).toEqual([]);
});

const etcdOn = (provider) => ({ count: 3, machineGroupRef: { kind: `${provider}MachineConfig`, name: 'nodes' } });
const kms = { name: 'vault', socketListenAddress: 'unix:///run/kms.sock' };
const curated = { registry: '783794618700.dkr.ecr.us-west-2.amazonaws.com', namespace: 'a' };

// The fault is at the path that was set, followed by the last column.
test.each([
  ['VSphere', 'cluster.kubernetesVersion', '1.33.1', ''],
  ['VSphere', 'cluster.eksaVersion', 'v0.23', ''],
  ['VSphere', 'cluster.datacenterRef.kind', 'AWSDatacenterConfig', ''],
  ['VSphere', 'cluster.gitOpsRef', { kind: 'FluxConfig', name: 'absent' }, ''],
  ['VSphere', 'cluster.identityProviderRefs', [{ kind: 'OIDCConfig', name: 'absent' }], '.0'],
  ['VSphere', 'cluster.podIamConfig', {}, '.serviceAccountIssuer'],
  ['VSphere', `cluster.${CONTROL_PLANE}.count`, 2, ''],
  ['VSphere', `cluster.${CONTROL_PLANE}.count`, 'three', ''],
  ['VSphere', `cluster.${CONTROL_PLANE}.endpoint.host`, '', ''],
  ['VSphere', `cluster.${CONTROL_PLANE}.certSans`, ['*.example.com', '::1', 'host'], '.2'],
  ['VSphere', `cluster.${CONTROL_PLANE}.labels`, { pool: 'not valid' }, '.pool'],
  ['VSphere', `cluster.${CONTROL_PLANE}.apiServerExtraArgs`, { v: '2' }, ''],
  ['VSphere', `cluster.${CONTROL_PLANE}.auditPolicyContent`, 'rules: [', ''],
  ['VSphere', `cluster.${CONTROL_PLANE}.kubeletConfiguration`, { kind: 'KubeletConfiguration', maxPod: 9 }, '.maxPod'],
  ['VSphere', `cluster.${CONTROL_PLANE}.kubeletConfiguration`, { maxPods: 'many' }, '.maxPods'],
  ['VSphere', `cluster.${WORKER}.kubeletConfiguration`, { providerID: 'mine' }, '.providerID'],
  ['VSphere', `cluster.${CONTROL_PLANE}.upgradeRolloutStrategy`, { type: 'InPlace' }, '.type'],
  ['Nutanix', `cluster.${WORKER}.upgradeRolloutStrategy`, { type: 'InPlace' }, '.type'],
  [
    'VSphere',
    `cluster.${WORKER}.upgradeRolloutStrategy`,
    { type: 'RollingUpdate', rollingUpdate: {} },
    '.rollingUpdate',
  ],
  ['VSphere', `cluster.${WORKER}.autoscalingConfiguration`, { minCount: 3, maxCount: 2 }, '.minCount'],
  ['VSphere', `cluster.${WORKER}.machineGroupRef.kind`, 'SnowMachineConfig', ''],
  ['VSphere', 'cluster.workerNodeGroupConfigurations', [], ''],
  ['VSphere', 'cluster.externalEtcdConfiguration', { ...etcdOn('VSphere'), count: 2 }, '.count'],
  ['VSphere', 'cluster.clusterNetwork.pods.cidrBlocks', ['10.0.0.0/33'], '.0'],
  ['VSphere', 'cluster.clusterNetwork.pods.cidrBlocks', ['10.0.0.0/24'], ''],
  ['VSphere', 'cluster.clusterNetwork.nodes.cidrMaskSize', 16, ''],
  [
    'VSphere',
    'cluster.proxyConfiguration',
    { httpProxy: 'http://u:p@proxy:80', httpsProxy: 'https://proxy' },
    '.httpsProxy',
  ],
  ['VSphere', 'cluster.registryMirrorConfiguration', { endpoint: 'mirror', port: 70000 }, '.port'],
  [
    'VSphere',
    'cluster.registryMirrorConfiguration',
    { endpoint: 'mirror', ociNamespaces: [curated, curated] },
    '.ociNamespaces.1.registry',
  ],
  ['VSphere', 'cluster.etcdEncryption', [{ providers: [{ kms }] }], '.0.resources'],
  ['VSphere', 'datacenter.network', '/north/vm/lan', ''],
  ['VSphere', 'machine.osFamily', 'debian', ''],
  ['VSphere', 'machine.users', [{ name: 'admin' }], '.0.name'],
  ['VSphere', 'machine.hostOSConfiguration.ntpConfiguration.servers', ['2001:db8::1', 'a b'], '.1'],
  [
    'VSphere',
    'machine.hostOSConfiguration.certBundles',
    [
      { name: 'a', data: rootCertificates[0] },
      { name: 'b', data: 'x' },
    ],
    '.1.data',
  ],
  ['VSphere', 'machine.hostOSConfiguration.bottlerocketConfiguration.kubernetes.clusterDNSIPs', ['dns'], '.0'],
  ['CloudStack', 'datacenter.availabilityZones', [{ name: 'a', zone: {} }], '.0.zone.network'],
  ['CloudStack', 'machine.template', {}, ''],
  [
    'CloudStack',
    'machine.diskOffering',
    { name: 'd', mountPath: '/', filesystem: 'ext4', device: 'b', label: 'l' },
    '.mountPath',
  ],
  ['CloudStack', 'machine.userCustomDetails', { keyboard: 'uk' }, '.keyboard'],
  ['CloudStack', 'machine.affinity', 'yes please', ''],
  ['Snow', `cluster.${CONTROL_PLANE}.endpoint.host`, '10.244.0.9', ''],
  ['Snow', 'datacenter.identityRef', { name: 'keys' }, '.kind'],
  ['Snow', 'machine.instanceType', 'm5.large', ''],
  ['Snow', 'machine.containersVolume.size', 7, ''],
  ['Snow', 'machine.nonRootVolumes', [{ deviceName: '/dev/sda2', size: 8 }], '.0.deviceName'],
  ['Snow', 'machine.hostOSConfiguration.bottlerocketConfiguration', {}, ''],
  ['Snow', 'machine.network.directNetworkInterfaces.0.ipPoolRef', { kind: 'SnowIPPool', name: 'absent' }, ''],
  ['Tinkerbell', 'cluster.externalEtcdConfiguration', etcdOn('Tinkerbell'), ''],
  ['Nutanix', 'datacenter.additionalTrustBundle', 'not PEM', ''],
  ['Nutanix', 'datacenter.failureDomains', [{ name: 'a', cluster: { type: 'uuid', name: 'c' } }], '.0.cluster.uuid'],
])('%s: %s cannot be %j', async (provider, path, value, below) => {
  expect(await faultsOf(provider, { [path]: value })).toEqual([path.replace(/^\w+\./, '') + below]);
});

test.each([
  ['Docker', { 'cluster.clusterNetwork.cni': 'kindnetd' }, []],
  ['VSphere', { 'cluster.clusterNetwork.cni': 'kindnetd' }, ['clusterNetwork.cniConfig.kindnetd']],
  ['VSphere', { 'cluster.clusterNetwork.cniConfig.cilium': {} }, ['clusterNetwork.cni']],
  ['Tinkerbell', { 'cluster.workerNodeGroupConfigurations': [] }, []],
  ['Tinkerbell', { [`cluster.${WORKER}.upgradeRolloutStrategy.type`]: 'InPlace' }, []],
  ['VSphere', { [`cluster.${CONTROL_PLANE}.count`]: 2, 'cluster.externalEtcdConfiguration': etcdOn('VSphere') }, []],
  [
    'VSphere',
    { [`cluster.${WORKER}.taints`]: [{ key: 'a', effect: 'NoSchedule' }] },
    ['workerNodeGroupConfigurations'],
  ],
  [
    'VSphere',
    { [`cluster.${WORKER}.taints`]: [{ key: 'a', effect: 'NoSchedule' }], 'cluster.managementCluster.name': 'hub' },
    [],
  ],
  ['VSphere', { 'cluster.packages.cronjob': {}, 'cluster.managementCluster.name': 'hub' }, ['packages.cronjob']],
  ['Snow', { 'cluster.externalEtcdConfiguration': etcdOn('Snow') }, ['network.directNetworkInterfaces.0']],
])('%s with %j has faults at %j', async (provider, changes, fields) => {
  expect(await faultsOf(provider, changes)).toEqual(fields);
});

const range = { ipStart: '192.0.2.9', ipEnd: '192.0.2.10', gateway: '192.0.2.1', subnet: '192.0.2.0/24' };

test.each([
  ['OIDCConfig', { issuerUrl: 'http://id.example.com' }, ['clientId', 'issuerUrl']],
  [
    'AWSIamConfig',
    { awsRegion: 'eu-west-1', backendMode: ['MountedFile'], mapUsers: [{ username: 'a' }] },
    ['backendMode.0', 'mapUsers.0.userARN'],
  ],
  ['FluxConfig', { git: { repositoryUrl: 'ssh://git@example.com/fleet' }, branch: 'release/v-1' }, []],
  [
    'FluxConfig',
    { git: { repositoryUrl: 'https://example.com/fleet' }, branch: 'a b' },
    ['git.repositoryUrl', 'branch'],
  ],
  ['GitOpsConfig', { flux: { github: { owner: 'a', repository: 'b/c' } } }, ['flux.github.repository']],
  ['SnowIPPool', { pools: [range] }, []],
  [
    'SnowIPPool',
    {
      pools: [
        { ...range, ipStart: '192.0.2.10' },
        { ...range, ipEnd: '192.0.3.1' },
      ],
    },
    ['pools.0.ipStart', 'pools.1.ipEnd'],
  ],
])('%s %j has faults at %j', async (kind, spec, fields) => {
  const reference = { kind, name: 'extra' };
  const changes = {
    'cluster.identityProviderRefs': /OIDC|Iam/.test(kind) ? [reference] : undefined,
    'cluster.gitOpsRef': /Flux|GitOps/.test(kind) ? reference : undefined,
    'machine.network.directNetworkInterfaces.0.ipPoolRef': kind === 'SnowIPPool' ? reference : undefined,
  };
  expect(await faultsOf('Snow', changes, { extra: object(kind, 'extra', spec) })).toEqual(fields);
});
