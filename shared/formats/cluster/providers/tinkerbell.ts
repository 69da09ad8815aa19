import { eksKind, type Provider, type Rule } from '../kind.ts';

const TEMPLATE = 'TinkerbellTemplateConfig';

const validateStackedEtcd: Rule = (spec) => {
  const etcd = spec.at('externalEtcdConfiguration');
  etcd.check(!etcd.exists, 'is not supported on Tinkerbell');
};

/** Only a warning, since the management cluster may already hold the template. */
const noteMissingTemplate: Rule = (spec, { objectsOf }) => {
  const name = spec.at('templateRef.name').text;
  if (name && !objectsOf(TEMPLATE).has(name))
    spec.at('templateRef').warn(`the bundle has no ${TEMPLATE} named "${name}"`);
};

export const tinkerbell: Provider = {
  name: 'Tinkerbell',
  datacenter: eksKind('TinkerbellDatacenterConfig', {
    follow: [(_, { objectsOf }) => [...objectsOf(TEMPLATE).values()]],
  }),
  machine: eksKind('TinkerbellMachineConfig', { validations: [noteMissingTemplate] }),
  otherKinds: [eksKind(TEMPLATE, { anyNamespace: true })],
  allows: ['no workers', 'in-place upgrades'],
  clusterValidations: [validateStackedEtcd],
};
