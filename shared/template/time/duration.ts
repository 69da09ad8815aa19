// Durations are nanoseconds.
export const MILLISECOND = 1_000_000n;
export const SECOND = 1000n * MILLISECOND;
export const MINUTE = 60n * SECOND;
export const HOUR = 60n * MINUTE;
export const DAY = 24n * HOUR;

const UNITS: Record<string, bigint> = {
  ns: 1n,
  us: 1000n,
  '\u00b5s': 1000n,
  '\u03bcs': 1000n,
  ms: MILLISECOND,
  s: SECOND,
  m: MINUTE,
  h: HOUR,
};
const TERM = /(?=\.?\d)(\d*)(?:\.(\d*))?([nu\u00b5\u03bcm]?s|m|h)/gy;
const MAX_LENGTH = 1000;

/** Go's `time.ParseDuration`: `1h30m`, `-1.5s`. */
export function parseDuration(text: string): bigint | undefined {
  const unsigned = text.replace(/^[+-]/, '');
  if (unsigned === '0') return 0n;
  if (unsigned === '' || unsigned.length > MAX_LENGTH || unsigned.replace(TERM, '') !== '') return undefined;
  let total = 0n;
  for (const [, whole, fraction = '', unit = ''] of unsigned.matchAll(TERM)) {
    total += (BigInt(whole + fraction) * (UNITS[unit] as bigint)) / 10n ** BigInt(fraction.length);
  }
  const duration = text.startsWith('-') ? -total : total;
  return BigInt.asIntN(64, duration) === duration ? duration : undefined;
}

function inUnit(length: bigint, unit: bigint): string {
  const fraction = String(unit + (length % unit))
    .slice(1)
    .replace(/0+$/, '');
  return `${length / unit}${fraction && '.'}${fraction}`;
}

/** Go's `Duration.String`. */
export function durationText(duration: bigint): string {
  if (duration < 0n) return `-${durationText(-duration)}`;
  if (duration === 0n) return '0s';
  if (duration < 1000n) return `${duration}ns`;
  if (duration < MILLISECOND) return `${inUnit(duration, 1000n)}\u00b5s`;
  if (duration < SECOND) return `${inUnit(duration, MILLISECOND)}ms`;
  const hours = duration >= HOUR ? `${duration / HOUR}h` : '';
  const minutes = duration >= MINUTE ? `${(duration % HOUR) / MINUTE}m` : '';
  return `${hours}${minutes}${inUnit(duration % MINUTE, SECOND)}s`;
}
