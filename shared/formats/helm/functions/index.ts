import { Failure, type FunctionTable, fn, type Run, sprig, type Value } from '../../../template/index.ts';
import { withoutNoValue } from '../documents.ts';
import { certificateFunctions } from '../generated/certificate-functions.ts';
import { randomFunctions } from '../generated/random-functions.ts';
import { tracedFunctions } from '../generated/traced-functions.ts';
import type { Host } from '../host.ts';
import { lookup } from './lookup.ts';
import { serialisingFunctions } from './serialise.ts';

function include(name: string, dot: Value, run: Run<Host>): string {
  const isWholeFile = run.host.scopeOf(name) === dot;
  return isWholeFile ? run.host.drawer.inFile(name, () => run.execute(name, dot)) : run.execute(name, dot);
}

function required(message: string, value: Value): Value {
  if (value === null || value === '') throw new Failure(message);
  return value;
}

/** Every function that a chart can call, besides Go's own. */
export const helmFunctions: FunctionTable = {
  ...sprig,
  ...tracedFunctions,
  ...randomFunctions,
  ...certificateFunctions,
  ...serialisingFunctions,
  include: fn(['string', 'any'], include),
  tpl: fn(['string', 'any'], (text, dot, run) => withoutNoValue(run.executeText(text, dot))),
  required: fn(['string', 'any'], required),
  lookup: fn(['string', 'string', 'string', 'string'], (apiVersion, kind, namespace, name, { host }: Run<Host>) => {
    host.lookups++;
    return lookup(host.target, apiVersion, kind, namespace, name);
  }),
};
