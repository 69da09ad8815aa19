import { hasScheme } from '../addresses.ts';
import { eksKind, type Rule } from '../kind.ts';

const validateOidc: Rule = (spec) => {
  spec.at('clientId').require();
  spec.at('issuerUrl').requireText((url) => hasScheme('https', url), 'must be an https URL');
  const claims = spec.at('requiredClaims');
  claims.check(claims.items.length <= 1, 'may hold at most one claim');
};

const validateIam: Rule = (spec) => {
  spec.requireAll('awsRegion', 'backendMode');
  for (const mode of spec.at('backendMode').items)
    mode.check(mode.text !== 'MountedFile', 'MountedFile is not supported');
  for (const role of spec.at('mapRoles').items) role.requireAll('roleARN', 'username');
  for (const user of spec.at('mapUsers').items) user.requireAll('userARN', 'username');
};

export const identityKinds = [
  eksKind('OIDCConfig', { validations: [validateOidc] }),
  eksKind('AWSIamConfig', { defaults: [(spec) => spec.at('partition').defaultTo('aws')], validations: [validateIam] }),
];
