import { type FunctionTable, type Run, sprig, type TemplateFunction } from '../../../template/index.ts';
import type { Host } from '../host.ts';
import type { Traces } from './traces.ts';

type Follow = (traces: Traces, input: string, output: string) => void;

/** Sprig's functions that disguise their last argument, by how a drawn value can be followed through them. */
const DISGUISES: [names: string[], follow: Follow][] = [
  [
    ['b64enc', 'b32enc', 'sha1sum', 'sha256sum', 'sha512sum', 'adler32sum'],
    (traces, input, output) => traces.follow(input, output, true),
  ],
  [['lower', 'upper'], (traces, input, output) => traces.followInPlace(input, output)],
  [['trunc', 'substr', 'replace'], (traces, input, output) => traces.followWhole(input, output)],
];

function traced(original: TemplateFunction, follow: Follow): TemplateFunction {
  const last = original.parameters.length - 1;
  return {
    ...original,
    call(...args) {
      const output = original.call(...args);
      const { traces } = (args[last + 1] as Run<Host>).host.drawer;
      if (!traces.isEmpty && output !== args[last]) follow(traces, args[last] as string, output as string);
      return output;
    },
  };
}

export const tracedFunctions: FunctionTable = Object.fromEntries(
  DISGUISES.flatMap(([names, follow]) => names.map((name) => [name, traced(sprig[name] as TemplateFunction, follow)])),
);
