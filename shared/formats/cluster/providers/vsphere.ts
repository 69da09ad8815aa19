import { posix } from 'node:path';
import { eksKind, type Provider, type Rule } from '../kind.ts';
import { defaultFirstUser, validateHostOs } from './machines.ts';

const BOTTLEROCKET_USER = 'ec2-user';
const MIN_MEMORY_MIB = 2048;

const defaultDatacenter: Rule = (spec) => {
  const [network, root] = [spec.at('network'), `/${spec.at('datacenter').text}`];
  if (!network.isEmpty && !network.text.startsWith(root)) network.set(`${root}/network/${network.text}`);
  if (spec.at('insecure').value) spec.at('thumbprint').set('');
};

const validateDatacenter: Rule = (spec) => {
  spec.requireAll('server', 'datacenter');
  const folder = posix.join('/', spec.at('datacenter').text, 'network');
  const domains = spec.at('failureDomains').items;
  for (const domain of domains) domain.requireAll('name', 'computeCluster', 'resourcePool', 'datastore', 'folder');
  for (const place of [spec, ...domains]) {
    place.at('network').requireText((path) => path.startsWith(folder), `must be a path under ${folder}`);
  }
};

const defaultMachine: Rule = (spec) => {
  const [memory, cpus] = [spec.at('memoryMiB'), spec.at('numCPUs')];
  if (memory.number <= 0) memory.set(8192);
  if (memory.number < MIN_MEMORY_MIB) {
    memory.warn(`was raised to the minimum, ${MIN_MEMORY_MIB}`);
    memory.set(MIN_MEMORY_MIB);
  }
  if (cpus.number <= 0) cpus.set(2);
  spec.at('osFamily').defaultTo('bottlerocket');
  defaultFirstUser(spec, spec.at('osFamily').text === 'bottlerocket' ? BOTTLEROCKET_USER : 'capv');
};

const validateMachine: Rule = (spec) => {
  spec.requireAll('datastore', 'resourcePool');
  spec.at('osFamily').requireOneOf(['bottlerocket', 'ubuntu', 'redhat']);
  const user = spec.at('users').child(0).at('name');
  if (spec.at('osFamily').text === 'bottlerocket') {
    user.check(user.text === BOTTLEROCKET_USER, `must be ${BOTTLEROCKET_USER} on Bottlerocket`);
  }
};

export const vSphere: Provider = {
  name: 'vSphere',
  datacenter: eksKind('VSphereDatacenterConfig', { defaults: [defaultDatacenter], validations: [validateDatacenter] }),
  machine: eksKind('VSphereMachineConfig', {
    defaults: [defaultMachine],
    validations: [validateMachine, validateHostOs],
  }),
  allows: ['gated in-place upgrades'],
};
