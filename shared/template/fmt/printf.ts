import { checkSize, NEW_ELEMENT_BYTES } from '../budget.ts';
import { integerOf, typeOf, type Value } from '../value.ts';
import type { Directive } from './format-scalar.ts';
import { formatValue, joinTexts, sprint } from './print.ts';

const FLAGS = new Map(Object.entries({ '#': 'sharp', '0': 'zero', '+': 'plus', '-': 'minus', ' ': 'space' } as const));
/** Go's bound on widths, precisions and indexes. */
const MAX_NUMBER = 1e6;

/** Go's `fmt.Sprintf`. It never fails over a format: it writes its complaint into the result. */
export function sprintf(format: string, args: readonly Value[]): string {
  return new Printer(format, args).print();
}

class Printer {
  private readonly format: string;
  private readonly args: readonly Value[];
  private output = '';
  private at = 0;
  private nextArg = 0;
  private directiveCount = 0;
  private isReordered = false;
  private isAfterIndex = false;
  private hasBadIndex = false;
  private lastBracket: number | undefined = undefined;

  constructor(format: string, args: readonly Value[]) {
    this.format = format;
    this.args = args;
  }

  print(): string {
    const { format, args } = this;
    for (let percent = format.indexOf('%'); percent >= 0; percent = format.indexOf('%', this.at)) {
      this.output += format.slice(this.at, percent);
      this.at = percent + 1;
      const arg = args[this.nextArg];
      const verb = format[this.at];
      if (arg !== undefined && (verb === 'v' || (verb === 's' && typeof arg === 'string'))) {
        this.output += sprint(arg);
        this.nextArg++;
        this.at++;
      } else {
        this.printDirective();
      }
      checkSize(this.output.length);
    }
    this.output += format.slice(this.at);
    if (this.isReordered || this.nextArg >= args.length) return this.output;
    const extras = joinTexts(args.slice(this.nextArg), ', ', (arg) =>
      arg === null ? '<nil>' : `${typeOf(arg)}=${sprint(arg)}`,
    );
    return `${this.output}%!(EXTRA ${extras})`;
  }

  private printDirective(): void {
    checkSize(++this.directiveCount * NEW_ELEMENT_BYTES);
    const directive = this.readModifiers();
    const point = this.format.codePointAt(this.at);
    if (point === undefined) {
      this.output += '%!(NOVERB)';
      return;
    }
    const verb = String.fromCodePoint(point);
    this.at += verb.length;
    directive.verb = verb.toWellFormed();
    if (verb === '%') this.output += '%';
    else if (this.hasBadIndex) this.output += `%!${directive.verb}(BADINDEX)`;
    else if (this.nextArg >= this.args.length) this.output += `%!${directive.verb}(MISSING)`;
    else
      this.output += formatValue(
        this.args[this.nextArg++] as Value,
        verb === 'v' || verb === 'w' ? forValueVerb(directive) : directive,
      );
  }

  /** Reads everything between the `%` and the verb. */
  private readModifiers(): Directive {
    const { format } = this;
    const directive: Directive = { verb: '' };
    this.hasBadIndex = false;
    for (let flag = FLAGS.get(format.charAt(this.at)); flag; flag = FLAGS.get(format.charAt(++this.at)))
      directive[flag] = true;
    this.readIndex();
    this.readWidth(directive);
    if (format[this.at] === '.' && this.at + 1 < format.length) this.readPrecision(directive);
    if (!this.isAfterIndex) this.readIndex();
    return directive;
  }

  private readWidth(directive: Directive): void {
    if (this.format[this.at] !== '*') {
      directive.width = this.readNumber(this.format.length);
      if (this.isAfterIndex && directive.width !== undefined) this.hasBadIndex = true;
      return;
    }
    const width = this.readStar();
    if (width === undefined) this.output += '%!(BADWIDTH)';
    else directive.width = Math.abs(width);
    if (width !== undefined && width < 0) directive.minus = true;
  }

  private readPrecision(directive: Directive): void {
    this.at++;
    if (this.isAfterIndex) this.hasBadIndex = true;
    this.readIndex();
    if (this.format[this.at] !== '*') {
      directive.precision = this.readNumber(this.format.length) ?? 0;
      return;
    }
    const precision = this.readStar();
    if (precision === undefined || precision < 0) this.output += '%!(BADPREC)';
    else directive.precision = precision;
  }

  /** A `*` takes its number from the next argument. */
  private readStar(): number | undefined {
    this.at++;
    this.isAfterIndex = false;
    if (this.nextArg >= this.args.length) return undefined;
    const number = Number(integerOf(this.args[this.nextArg++] as Value));
    return Math.abs(number) <= MAX_NUMBER ? number : undefined;
  }

  /** A number that is too large swallows everything up to the end. */
  private readNumber(end: number): number | undefined {
    let number: number | undefined;
    for (; this.at < end; this.at++) {
      const digit = this.format.charCodeAt(this.at) - 0x30;
      if (digit < 0 || digit > 9) break;
      if ((number ?? 0) > MAX_NUMBER) {
        this.at = end;
        return undefined;
      }
      number = (number ?? 0) * 10 + digit;
    }
    return number;
  }

  /** `[n]` picks the argument that comes next. */
  private readIndex(): void {
    this.isAfterIndex = false;
    if (this.format[this.at] !== '[') return;
    this.isReordered = true;
    this.lastBracket ??= this.format.lastIndexOf(']');
    const close =
      this.format.length - this.at < 3 || this.at > this.lastBracket ? -1 : this.format.indexOf(']', this.at);
    this.at++;
    const index = close < 0 ? undefined : this.readNumber(close);
    this.isAfterIndex = index !== undefined && this.at === close;
    if (close >= 0) this.at = close + 1;
    if (this.isAfterIndex && index && index <= this.args.length) this.nextArg = index - 1;
    else this.hasBadIndex = true;
  }
}

function forValueVerb(directive: Directive): Directive {
  return { ...directive, goSyntax: directive.sharp, fieldNames: directive.plus, sharp: false, plus: false };
}
