import { clusterFormat } from '../../../shared/formats/cluster/format.ts';

export const object = (kind, name, spec) => ({
  apiVersion: 'anywhere.eks.amazonaws.com/v1alpha1',
  kind,
  metadata: { name },
  spec,
});

/** The least that each provider accepts: the specs of its datacenter and its machine. */
const SPECS = {
  Docker: [{}],
  VSphere: [
    { server: 'vc', datacenter: 'north', network: 'lan' },
    { datastore: 'fast', resourcePool: 'pool' },
  ],
  CloudStack: [
    {
      domain: 'root',
      managementApiEndpoint: 'https://cs.example.com/api',
      zones: [{ name: 'one', network: { name: 'lan' } }],
    },
    { computeOffering: { name: 'large' }, template: { id: '7' } },
  ],
  Snow: [
    {},
    {
      osFamily: 'ubuntu',
      devices: ['192.0.2.1'],
      network: { directNetworkInterfaces: [{ primary: true, dhcp: true }] },
    },
  ],
  Tinkerbell: [{}, {}],
  Nutanix: [{ endpoint: 'prism.example.com', port: 9440 }, {}],
};

export const PROVIDERS = Object.keys(SPECS);

/** A valid config, as `{ cluster, datacenter, machine }`. */
export function configFor(provider) {
  const [datacenter, machine] = SPECS[provider];
  const machineGroupRef = machine && { kind: `${provider}MachineConfig`, name: 'nodes' };
  const config = {
    cluster: object('Cluster', 'edge', {
      kubernetesVersion: '1.33',
      datacenterRef: { kind: `${provider}DatacenterConfig`, name: 'site' },
      clusterNetwork: {
        cni: 'cilium',
        pods: { cidrBlocks: ['10.244.0.0/16'] },
        services: { cidrBlocks: ['10.96.0.0/12'] },
      },
      controlPlaneConfiguration: { count: 1, endpoint: { host: '192.0.2.10' }, machineGroupRef },
      workerNodeGroupConfigurations: [{ machineGroupRef }],
    }),
    datacenter: object(`${provider}DatacenterConfig`, 'site', datacenter),
    machine: machine && object(`${provider}MachineConfig`, 'nodes', machine),
  };
  return JSON.parse(JSON.stringify(config));
}

export const textOf = (config) =>
  Object.values(config)
    .map((each) => JSON.stringify(each, null, 1))
    .join('\n---\n');

export async function unpack(content) {
  const files = new Map([['edge.yaml', Buffer.from(content)]]);
  const { resources, warnings } = await clusterFormat.unpack({ files, origin: 'archive' });
  const objects = resources.map((resource) => resource.object);
  return { objects, warnings, ofKind: (kind) => objects.find((each) => each.kind === kind) };
}
