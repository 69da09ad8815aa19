// Rules that several providers share.
import { X509Certificate } from 'node:crypto';
import { isAddress } from '../addresses.ts';
import type { Field } from '../field.ts';
import type { Rule } from '../kind.ts';

export function defaultFirstUser(spec: Field, name: string): void {
  const user = spec.at('users').child(0);
  user.at('name').defaultTo(name);
  user.at('sshAuthorizedKeys').defaultTo(['']);
}

export function requireSecretReference(reference: Field): void {
  reference.at('kind').requireOneOf(['Secret']);
  reference.at('name').require();
}

function holdsCertificates(text: string): boolean {
  const blocks = text.split(/^(?=-----BEGIN )/m).filter((block) => block.startsWith('-----BEGIN '));
  try {
    return blocks.map((block) => new X509Certificate(block)).length > 0;
  } catch {
    return false;
  }
}

export function requireCertificates(field: Field): void {
  field.requireText(holdsCertificates, 'must be one or more PEM certificates');
}

function isHost(text: string): boolean {
  const url = text.includes('://') ? text : `udp://${text}`;
  return isAddress(text) || (URL.canParse(url) && new URL(url).host !== '' && !/\s/.test(text));
}

function validateBottlerocket(settings: Field): void {
  for (const sysctl of settings.at('kubernetes.allowedUnsafeSysctls').items) sysctl.require();
  for (const address of settings.at('kubernetes.clusterDNSIPs').items)
    address.requireText(isAddress, 'must be an IP address');
  settings.at('kubernetes.maxPods').requireAtLeast(0);
  for (const map of [settings.at('kernel.sysctlSettings'), settings.at('boot.bootKernelParameters')]) {
    map.check(!map.keys.includes(''), 'must not have an empty key');
  }
}

export const validateHostOs: Rule = (spec) => {
  const host = spec.at('hostOSConfiguration');
  const [servers, bundles] = [host.at('ntpConfiguration.servers'), host.at('certBundles')];
  if (host.at('ntpConfiguration').exists) servers.require();
  for (const server of servers.items) server.requireText(isHost, 'must be a host name or an IP address');
  for (const part of [bundles, host.at('bottlerocketConfiguration')]) {
    part.check(part.isEmpty || spec.at('osFamily').text === 'bottlerocket', 'needs osFamily: bottlerocket');
  }
  for (const bundle of bundles.items) {
    bundle.at('name').require();
    requireCertificates(bundle.at('data'));
  }
  validateBottlerocket(host.at('bottlerocketConfiguration'));
};
