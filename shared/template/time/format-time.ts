import { calendarOf, type Instant, MONTHS, WEEKDAYS, type Zone } from './instant.ts';
import { splitLayout } from './layout.ts';

function padded(value: number, width = 2, filler = '0'): string {
  return (value < 0 ? '-' : '') + String(Math.abs(value)).padStart(width, filler);
}

function offsetText({ offset }: Zone, element: string): string {
  if (offset === 0 && element.startsWith('Z')) return 'Z';
  const size = Math.abs(offset);
  const parts = [size / 3600, (size / 60) % 60, size % 60].map((part) => padded(Math.floor(part)));
  const digits = parts.join(element.includes(':') ? ':' : '').slice(0, element.length - 1);
  return (offset < 0 ? '-' : '+') + digits;
}

/** Zeros ask for exactly that many digits, and nines for at most that many. */
function fractionText(nanosecond: number, element: string): string {
  const text = element.charAt(0) + padded(nanosecond, 9).slice(0, element.length - 1);
  return element.endsWith('9') ? text.replace(/[.,]?0*$/, '') : text;
}

/** Go's `Time.Format`. */
export function formatTime(instant: Instant, layout: string): string {
  const { year, month, day, hour, minute, second, nanosecond, weekday, yearDay } = calendarOf(instant);
  const monthName = MONTHS[month - 1] as string;
  const dayName = WEEKDAYS[weekday] as string;
  const elements: Record<string, string | number> = {
    2006: padded(year, 4),
    '06': padded(Math.max(year, 0) % 100),
    January: monthName,
    Jan: monthName.slice(0, 3),
    '01': padded(month),
    1: month,
    Monday: dayName,
    Mon: dayName.slice(0, 3),
    '02': padded(day),
    _2: padded(day, 2, ' '),
    2: day,
    '002': padded(yearDay, 3),
    __2: padded(yearDay, 3, ' '),
    15: padded(hour),
    '03': padded(hour % 12 || 12),
    3: hour % 12 || 12,
    '04': padded(minute),
    4: minute,
    '05': padded(second),
    5: second,
    PM: hour < 12 ? 'AM' : 'PM',
    pm: hour < 12 ? 'am' : 'pm',
    MST: instant.zone.name || offsetText(instant.zone, '-0700'),
  };
  const elementText = (element: string): string | number =>
    elements[element] ??
    (/^[.,]/.test(element) ? fractionText(nanosecond, element) : offsetText(instant.zone, element));
  return splitLayout(layout)
    .map((piece, at) => (at % 2 === 0 ? piece : elementText(piece)))
    .join('');
}
