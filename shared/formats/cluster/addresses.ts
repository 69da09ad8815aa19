import { BlockList, isIP } from 'node:net';

export interface Cidr {
  prefixLength: number;
  contains(address: string): boolean;
}

export function isAddress(text: string): boolean {
  return isIP(text) !== 0 && !text.includes('%');
}

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIP(address) === 4 ? 'ipv4' : 'ipv6';
}

export function parseCidr(text: string): Cidr | undefined {
  const [, base = '', digits] = /^(.*)\/(\d{1,3})$/.exec(text) ?? [];
  const prefixLength = Number(digits);
  if (!isAddress(base) || prefixLength > (familyOf(base) === 'ipv4' ? 32 : 128)) return undefined;
  const block = new BlockList();
  block.addSubnet(base, prefixLength, familyOf(base));
  return { prefixLength, contains: (address) => block.check(address, familyOf(address)) };
}

/** Both must be addresses. Those of different families are in no order. */
export function isBelow(low: string, high: string): boolean {
  const family = familyOf(low);
  const upToLow = new BlockList();
  upToLow.addRange(family === 'ipv4' ? '0.0.0.0' : '::', low, family);
  return family === familyOf(high) && !upToLow.check(high, family);
}

export function isPort(text: string): boolean {
  return /^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= 65535;
}

export function hasScheme(scheme: string, url: string): boolean {
  return url.toLowerCase().startsWith(`${scheme}:`) && URL.canParse(url);
}
