import { Failure } from '../failure.ts';
import { MILLISECOND, SECOND } from './duration.ts';

export interface Zone {
  /** The abbreviation, or empty if there is none. */
  name: string;
  /** Seconds east of UTC. */
  offset: number;
}

export interface Instant {
  /** Since 1970. */
  nanoseconds: bigint;
  zone: Zone;
}

/** A date and a time of day. The month counts from 1. */
export interface Calendar {
  year: number;
  month: number;
  day: number;
  hour: number;
  minute: number;
  second: number;
  nanosecond: number;
}

export const UTC: Zone = { name: 'UTC', offset: 0 };
export const ZERO_INSTANT: Instant = { nanoseconds: -62_135_596_800n * SECOND, zone: UTC };
export const MONTHS = 'January February March April May June July August September October November December'.split(
  ' ',
);
export const WEEKDAYS = 'Sunday Monday Tuesday Wednesday Thursday Friday Saturday'.split(' ');

/** Each knows the abbreviations of its own part of the world. */
const ABBREVIATING_LOCALES = ['en-US', 'en-GB', 'en-AU', 'en-NZ', 'en-IN', 'en-ZA', 'en-HK', 'ja-JP'];

export function instantOfDate(date: Date): Instant {
  return { nanoseconds: BigInt(date.getTime()) * MILLISECOND, zone: UTC };
}

export function unixSeconds(nanoseconds: bigint): bigint {
  return (nanoseconds < 0n ? nanoseconds - SECOND + 1n : nanoseconds) / SECOND;
}

function checked(date: Date): Date {
  if (Number.isNaN(date.getTime())) throw new Failure('a time is out of range');
  return date;
}

export function calendarOf({ nanoseconds, zone }: Instant): Calendar & { weekday: number; yearDay: number } {
  const seconds = unixSeconds(nanoseconds);
  const date = checked(new Date((Number(seconds) + zone.offset) * 1000));
  return {
    year: date.getUTCFullYear(),
    month: date.getUTCMonth() + 1,
    day: date.getUTCDate(),
    hour: date.getUTCHours(),
    minute: date.getUTCMinutes(),
    second: date.getUTCSeconds(),
    nanosecond: Number(nanoseconds - seconds * SECOND),
    weekday: date.getUTCDay(),
    yearDay: (date.getTime() - new Date(date).setUTCMonth(0, 1)) / 86_400_000 + 1,
  };
}

/** Fields past their range carry over, so 32 January is 1 February. */
export function instantAt({ year, month, day, hour, minute, second, nanosecond }: Calendar, zone: Zone): Instant {
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  date.setUTCHours(hour, minute, second - zone.offset);
  return { nanoseconds: instantOfDate(checked(date)).nanoseconds + BigInt(nanosecond), zone };
}

/** A named zone as it stands at a moment. An unknown name gives UTC. */
export function zoneAt(timeZone: string, nanoseconds: bigint): Zone {
  if (timeZone === 'UTC' || !/^[A-Z]/.test(timeZone)) return UTC;
  const describe = (locale: string, timeZoneName: 'short' | 'longOffset'): string =>
    new Intl.DateTimeFormat(locale, { timeZone, timeZoneName })
      .formatToParts(Number(nanoseconds / MILLISECOND))
      .find((part) => part.type === 'timeZoneName')?.value ?? '';
  try {
    const [, sign = '+', hours = '00', minutes = '00', seconds = '00'] =
      /([+-])(\d+):(\d+)(?::(\d+))?/.exec(describe('en-US', 'longOffset')) ?? [];
    const offset = Number(`${sign}${Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds)}`);
    const locale = ABBREVIATING_LOCALES.find((candidate) => /^[A-Z]+$/.test(describe(candidate, 'short')));
    return { name: locale ? describe(locale, 'short') : `${sign}${hours}${minutes === '00' ? '' : minutes}`, offset };
  } catch (error) {
    if (error instanceof RangeError) return UTC;
    throw error;
  }
}
