// A Cluster's pod network, proxy and registry mirror.
import { type Cidr, isPort, parseCidr } from '../addresses.ts';
import type { Field } from '../field.ts';
import type { Rule } from '../kind.ts';

const DEFAULT_NODE_MASK = 24;
const MAX_NODE_BITS = 16;
const CURATED_PACKAGES_REGISTRY = /783794618700\.dkr\.ecr\.[^/]{0,64}\.amazonaws\.com/;

const PLUGIN_OF_OLD_NAME = new Map([
  ['cilium', 'cilium'],
  ['cilium-enterprise', 'cilium'],
  ['kindnetd', 'kindnetd'],
]);

export const defaultCni: Rule = (spec) => {
  const [cni, config] = [spec.at('clusterNetwork.cni'), spec.at('clusterNetwork.cniConfig')];
  const plugin = PLUGIN_OF_OLD_NAME.get(cni.text);
  if (config.exists || plugin === undefined) return;
  config.set({ [plugin]: {} });
  cni.remove();
};

function onlyBlock(blocks: Field): Cidr | undefined {
  if (!blocks.require() || !blocks.check(blocks.items.length === 1, 'must hold exactly one block')) return undefined;
  const cidr = parseCidr(blocks.child(0).text);
  blocks.child(0).check(cidr !== undefined, 'must be a CIDR block, such as 192.168.0.0/16');
  return cidr;
}

export const validateAddressRanges: Rule = (spec) => {
  const [podBlocks, mask] = [spec.at('clusterNetwork.pods.cidrBlocks'), spec.at('clusterNetwork.nodes.cidrMaskSize')];
  const pods = onlyBlock(podBlocks);
  onlyBlock(spec.at('clusterNetwork.services.cidrBlocks'));
  if (!pods) return;
  const size = mask.exists ? mask.number : DEFAULT_NODE_MASK;
  (mask.exists ? mask : podBlocks).check(
    size > pods.prefixLength && size <= pods.prefixLength + MAX_NODE_BITS,
    `nodes.cidrMaskSize (${size}) must exceed the prefix length of pods.cidrBlocks (${pods.prefixLength}) by 1 to ${MAX_NODE_BITS}`,
  );
};

function validateCilium(cilium: Field): void {
  const [mode, nativeRange] = [cilium.at('policyEnforcementMode'), cilium.at('ipv4NativeRoutingCIDR')];
  if (!mode.isEmpty && mode.check(cilium.at('skipUpgrade').isEmpty, 'must be left out when skipUpgrade is set')) {
    mode.requireOneOf(['default', 'always', 'never']);
  }
  nativeRange.check(
    cilium.at('routingMode').text !== 'direct' || !nativeRange.isEmpty,
    'is required when routingMode is direct',
  );
}

export const validateCni: Rule = (spec, { provider }) => {
  const [cni, config] = [spec.at('clusterNetwork.cni'), spec.at('clusterNetwork.cniConfig')];
  const [cilium, kindnetd] = [config.at('cilium'), config.at('kindnetd')];
  if (config.exists) cni.check(cni.isEmpty, 'cannot be set together with cniConfig');
  else if (!cni.isEmpty) cni.requireOneOf([...PLUGIN_OF_OLD_NAME.keys()]);
  config.check(cilium.exists !== kindnetd.exists, 'must name exactly one plugin: `cilium: {}` or `kindnetd: {}`');
  if (kindnetd.exists && provider) {
    kindnetd.check(!!provider.allows?.includes('kindnetd'), `is not supported on ${provider.name}; use cilium`);
  }
  validateCilium(cilium);
};

/** Takes `host:port`, or an http(s) URL with a port. The URL class would hide a scheme's default port. */
function isProxy(text: string): boolean {
  const authority = /^https?:\/\/([^/?#]*)/.exec(text)?.[1]?.split('@').at(-1) ?? text;
  const [, host, port = ''] = /^(\[[^\]]+\]|[^:/@]+):(\d+)$/.exec(authority) ?? [];
  return isPort(port) && URL.canParse(`http://${host}`);
}

export const validateProxy: Rule = (spec) => {
  const proxy = spec.at('proxyConfiguration');
  if (!proxy.exists) return;
  for (const name of ['httpProxy', 'httpsProxy']) {
    proxy.at(name).requireText(isProxy, 'must be host:port or an http(s) URL with a port, from 1 to 65535');
  }
};

export const defaultRegistryMirror: Rule = (spec) => {
  const mirror = spec.at('registryMirrorConfiguration');
  if (mirror.exists) mirror.at('port').defaultTo('443');
};

export const validateRegistryMirror: Rule = (spec) => {
  const mirror = spec.at('registryMirrorConfiguration');
  if (!mirror.exists) return;
  mirror.at('endpoint').require();
  mirror.at('port').requireText(isPort, 'must be a port from 1 to 65535');
  const registries = mirror.at('ociNamespaces').items.map((namespace) => namespace.at('registry'));
  for (const registry of registries) registry.require();
  for (const extra of registries.filter(({ text }) => CURATED_PACKAGES_REGISTRY.test(text)).slice(1)) {
    extra.fail('only one entry of ociNamespaces may mirror the curated packages registry');
  }
};
