import { type Calendar, calendarOf, type Instant, instantAt, MONTHS, UTC, WEEKDAYS, type Zone } from './instant.ts';
import { splitLayout } from './layout.ts';

type Fields = Partial<Calendar & { yearDay: number; isAfternoon: boolean; offset: number; zoneName: string }>;

/** What an element looks like at the start of the remaining text, and what it says. */
type Reader = [shape: RegExp, read: (text: string) => Fields | undefined];

const ONE_OR_TWO = /^\d\d?/;
const TWO = /^\d\d/;

function numeric(shape: RegExp, field: keyof Fields, lowest: number, highest: number): Reader {
  return [shape, (text) => (Number(text) >= lowest && Number(text) <= highest ? { [field]: Number(text) } : undefined)];
}

function named(names: string[], length: number | undefined, read: (at: number) => Fields): Reader {
  const spellings = names.map((name) => name.slice(0, length).toLowerCase());
  return [new RegExp(`^(?:${spellings.join('|')})`, 'i'), (text) => read(spellings.indexOf(text.toLowerCase()))];
}

function readFraction(text: string): Fields {
  return { nanosecond: Number(text.slice(1, 10).padEnd(9, '0')) };
}

function readOffset(text: string): Fields | undefined {
  const [hours = 0, minutes = 0, seconds = 0] = text.match(/\d\d/g)?.map(Number) ?? [];
  if (hours > 24 || minutes > 60 || seconds > 60) return undefined;
  return { offset: (text.startsWith('-') ? -1 : 1) * (hours * 3600 + minutes * 60 + seconds) };
}

function readerOf(element: string): Reader {
  const digits = element.startsWith('0') ? TWO : ONE_OR_TWO;
  switch (element) {
    case '2006':
      return numeric(/^\d{4}/, 'year', 0, 9999);
    case '06':
      return [TWO, (text) => ({ year: Number(text) + (Number(text) >= 69 ? 1900 : 2000) })];
    case 'January':
    case 'Jan':
      return named(MONTHS, element === 'Jan' ? 3 : undefined, (at) => ({ month: at + 1 }));
    case 'Monday':
    case 'Mon':
      return named(WEEKDAYS, element === 'Mon' ? 3 : undefined, () => ({}));
    case '01':
    case '1':
      return numeric(digits, 'month', 1, 12);
    case '02':
    case '2':
    case '_2':
      return numeric(element === '_2' ? /^ ?\d\d?/ : digits, 'day', 0, 99);
    case '002':
    case '__2':
      return numeric(element === '002' ? /^\d{3}/ : /^ {0,2}\d{1,3}/, 'yearDay', 1, 366);
    case '15':
    case '03':
    case '3':
      return numeric(digits, 'hour', 0, element === '15' ? 23 : 12);
    case '04':
    case '4':
      return numeric(digits, 'minute', 0, 59);
    case '05':
    case '5':
      return numeric(digits, 'second', 0, 59);
    case 'PM':
    case 'pm':
      return [element === 'PM' ? /^[AP]M/ : /^[ap]m/, (text) => ({ isAfternoon: /p/i.test(text) })];
    case 'MST':
      return [
        /^(?:UTC|(?:[A-Z]{2,4}T|WITA|[A-Z]{3})(?![A-Z])|[+-]0*(?:2[0-3]|1?\d)(?!\d))/,
        (zoneName) => ({ zoneName }),
      ];
  }
  if (/^[.,]9/.test(element)) return [/^(?:[.,]\d+)?/, readFraction];
  if (/^[.,]/.test(element)) return [new RegExp(`^[.,]\\d{${element.length - 1}}`), readFraction];
  return [
    new RegExp(`^(?:${element.startsWith('Z') ? 'Z|' : ''}[+-]${element.slice(1).replace(/\d/g, '\\d')})`),
    readOffset,
  ];
}

/** The text after a layout's literal, in which a run of spaces stands for any run of spaces. */
function skipLiteral(text: string, literal: string): string | undefined {
  let rest = text;
  for (const part of literal.match(/ +|[^ ]+/g) ?? []) {
    const isSpace = part.startsWith(' ');
    if (isSpace ? /^[^ ]/.test(rest) : !rest.startsWith(part)) return undefined;
    rest = isSpace ? rest.replace(/^ +/, '') : rest.slice(part.length);
  }
  return rest;
}

/** Go's `time.Parse`, or undefined if the text does not fit. */
export function parseTime(layout: string, text: string): Instant | undefined {
  // Seconds may have a fraction that the layout does not mention.
  const pieces = splitLayout(layout).flatMap((piece, at, all) =>
    at % 2 === 1 && /^0?5$/.test(piece) && !/^[.,]/.test(all[at + 2] ?? '') ? [piece, '', '.9'] : [piece],
  );
  const fields: Fields = {};
  let rest = skipLiteral(text, pieces[0] as string);
  for (let at = 1; at < pieces.length && rest !== undefined; at += 2) {
    const [shape, read] = readerOf(pieces[at] as string);
    const found = shape.exec(rest)?.[0];
    const said = found === undefined ? undefined : read(found);
    if (found === undefined || !said) return undefined;
    Object.assign(fields, said);
    rest = skipLiteral(rest.slice(found.length), pieces[at + 1] as string);
  }
  return rest === '' ? instantOfFields(fields) : undefined;
}

function instantOfFields(fields: Fields): Instant | undefined {
  const { year = 0, month, day, yearDay, hour = 0, minute = 0, second = 0, nanosecond = 0, isAfternoon } = fields;
  const fullHour = isAfternoon === undefined || hour > 12 ? hour : (hour % 12) + (isAfternoon ? 12 : 0);
  const date = yearDay === undefined ? { month: month ?? 1, day: day ?? 1 } : { month: 1, day: yearDay };
  const instant = instantAt({ year, ...date, hour: fullHour, minute, second, nanosecond }, zoneOf(fields));
  const found = calendarOf(instant);
  return found.year === year && found.month === (month ?? found.month) && found.day === (day ?? found.day)
    ? instant
    : undefined;
}

function zoneOf({ offset = 0, zoneName }: Fields): Zone {
  return zoneName === 'UTC' || (offset === 0 && zoneName === undefined) ? UTC : { name: zoneName ?? '', offset };
}
