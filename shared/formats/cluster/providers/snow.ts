import type { ConfigDocument } from '../../../config/document.ts';
import { isAddress, isBelow, parseCidr } from '../addresses.ts';
import type { Field } from '../field.ts';
import { type ClusterContext, eksKind, follow, managerOf, metadataOf, type Provider, type Rule } from '../kind.ts';
import { GROUP } from '../recognise.ts';
import { requireSecretReference, validateHostOs } from './machines.ts';

const MIN_VOLUME_GIB = 8;
const MIN_BOTTLEROCKET_VOLUME_GIB = 25;

function interfacesOf(spec: Field): Field[] {
  return spec.at('network.directNetworkInterfaces').items;
}

function serves(spec: Field, group: string, { cluster }: ClusterContext): boolean {
  return cluster.at(`spec.${group}.machineGroupRef.name`).text === metadataOf(spec).at('name').text;
}

const defaultIdentity: Rule = (spec) => {
  const identity = spec.at('identityRef');
  if (!identity.at('kind').isEmpty || !identity.at('name').isEmpty) return;
  identity.set({ kind: 'Secret', name: `${metadataOf(spec).at('name').text}-snow-credentials` });
};

const followPools: Rule<ConfigDocument[]> = (spec, context) =>
  interfacesOf(spec)
    .map((nic) => nic.at('ipPoolRef'))
    .flatMap((reference) => (reference.exists ? follow(reference, ['SnowIPPool'], context) : []));

const defaultMachine: Rule = (spec, context) => {
  spec.at('instanceType').defaultTo('sbe-c.large');
  spec.at('physicalNetworkConnector').defaultTo('SFP_PLUS');
  const annotate = (name: string, value: string): void =>
    metadataOf(spec).at('annotations').child(`${GROUP}/${name}`).set(value);
  if (serves(spec, 'controlPlaneConfiguration', context)) annotate('control-plane', 'true');
  if (serves(spec, 'externalEtcdConfiguration', context)) annotate('etcd', 'true');
  const manager = managerOf(context);
  if (manager) annotate('managed-by', manager);
};

const validateMachine: Rule = (spec) => {
  const isType = (name: string): boolean => /^sbe-[cg]\.\d*x?large$/.test(name);
  spec.at('instanceType').requireText(isType, 'must be a Snow instance type, such as sbe-c.large or sbe-g.2xlarge');
  spec.at('physicalNetworkConnector').requireOneOf(['SFP_PLUS', 'QSFP', 'RJ45']);
  spec.at('devices').require();
  spec.at('osFamily').requireOneOf(['bottlerocket', 'ubuntu']);
};

const validateInterfaces: Rule = (spec, context) => {
  const primaries = interfacesOf(spec).filter((nic) => nic.at('primary').value);
  spec.at('network.directNetworkInterfaces').check(primaries.length === 1, 'must have exactly one primary interface');
  if (!serves(spec, 'externalEtcdConfiguration', context)) return;
  for (const nic of interfacesOf(spec)) {
    nic.check(
      nic.at('dhcp').isEmpty && nic.at('ipPoolRef').exists,
      'needs an ipPoolRef and no dhcp, as it serves etcd',
    );
  }
};

const validateVolumes: Rule = (spec) => {
  const containers = spec.at('containersVolume');
  if (spec.at('osFamily').text === 'bottlerocket') containers.at('size').requireAtLeast(MIN_BOTTLEROCKET_VOLUME_GIB);
  else if (containers.exists) containers.at('size').requireAtLeast(MIN_VOLUME_GIB);
  for (const volume of spec.at('nonRootVolumes').items) {
    volume
      .at('deviceName')
      .requireText((name) => !name.startsWith('/dev/sda'), '/dev/sda* is kept for the root and containers volumes');
    volume.at('size').requireAtLeast(MIN_VOLUME_GIB);
  }
};

function validateRange(range: Field): void {
  const isValid = (name: string): boolean => range.at(name).requireText(isAddress, 'must be an IP address');
  const ends = ['ipStart', 'ipEnd'].filter(isValid).map((name) => range.at(name));
  isValid('gateway');
  const [start, end] = ends;
  if (start && end) start.check(isBelow(start.text, end.text), 'must be below ipEnd');
  const subnet = parseCidr(range.at('subnet').text);
  range.at('subnet').requireText(() => subnet !== undefined, 'must be a CIDR block');
  if (subnet) for (const address of ends) address.check(subnet.contains(address.text), 'must lie within subnet');
}

const validatePool: Rule = (spec) => {
  for (const range of spec.at('pools').items) validateRange(range);
};

const validateEndpoint: Rule = (spec) => {
  const host = spec.at('controlPlaneConfiguration.endpoint.host');
  if (host.isEmpty || !host.check(isAddress(host.text), 'must be an IP address on Snow')) return;
  for (const name of ['pods', 'services']) {
    const block = parseCidr(spec.at(`clusterNetwork.${name}.cidrBlocks`).child(0).text);
    host.check(!block?.contains(host.text), `must lie outside clusterNetwork.${name}.cidrBlocks`);
  }
};

export const snow: Provider = {
  name: 'Snow',
  datacenter: eksKind('SnowDatacenterConfig', {
    defaults: [defaultIdentity],
    validations: [(spec) => requireSecretReference(spec.at('identityRef'))],
  }),
  machine: eksKind('SnowMachineConfig', {
    follow: [followPools],
    defaults: [defaultMachine],
    validations: [validateMachine, validateInterfaces, validateVolumes, validateHostOs],
  }),
  otherKinds: [eksKind('SnowIPPool', { validations: [validatePool], anyNamespace: true })],
  clusterValidations: [validateEndpoint],
};
