import { eksKind, type Provider, type Rule } from '../kind.ts';
import { requireCertificates, requireSecretReference } from './machines.ts';

const validateDatacenter: Rule = (spec) => {
  spec.requireAll('endpoint', 'port');
  if (!spec.at('additionalTrustBundle').isEmpty) requireCertificates(spec.at('additionalTrustBundle'));
  if (spec.at('credentialRef').exists) requireSecretReference(spec.at('credentialRef'));
  for (const domain of spec.at('failureDomains').items) {
    for (const resource of [domain.at('cluster'), ...domain.at('subnets').items]) {
      if (resource.at('type').requireOneOf(['name', 'uuid'])) resource.requireAll(resource.at('type').text);
    }
  }
};

export const nutanix: Provider = {
  name: 'Nutanix',
  datacenter: eksKind('NutanixDatacenterConfig', { validations: [validateDatacenter] }),
  machine: eksKind('NutanixMachineConfig', { anyNamespace: true }),
};
