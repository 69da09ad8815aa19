import { Failure, type FunctionTable, fn, type Run, sprig, type Value } from '../../../template/index.ts';
import { withoutNoValue } from '../documents.ts';
import { certificateFunctions } from '../generated/functions/certificate-functions.ts';
import { randomFunctions } from '../generated/functions/random-functions.ts';
import { tracedFunctions } from '../generated/functions/traced-functions.ts';
import type { Host } from '../host.ts';
import { lookup } from './lookup.ts';
import { serialisingFunctions } from './serialise.ts';

function include(name: string, dot: Value, run: Run<Host>): string {
  const isWholeFile = run.host.scopeOf(name) === dot;
  return isWholeFile ? run.host.drawer.inFile(name, () => run.execute(name, dot)) : run.execute(name, dot);
}

function fail(message: string, { host }: Run<Host>): string {
  if (!host.upgrade) throw new Failure(message);
  host.upgrade.unmetDemands++;
  return '';
}

/** Every function that a chart can call, besides Go's own. */
export const helmFunctions: FunctionTable = Object.assign(
  Object.create(null),
  sprig,
  tracedFunctions,
  randomFunctions,
  certificateFunctions,
  serialisingFunctions,
  {
    include: fn(['string', 'any'], include),
    tpl: fn(['string', 'any'], (text, dot, run) => withoutNoValue(run.executeText(text, dot))),
    required: fn(['string', 'any'], (message, value, run: Run<Host>) =>
      value === null || value === '' ? fail(message, run) : value,
    ),
    fail: fn(['string'], fail),
    lookup: fn(['string', 'string', 'string', 'string'], (apiVersion, kind, namespace, name, { host }: Run<Host>) => {
      const { target, upgrade } = host;
      return lookup(
        upgrade ? { ...target, lookup: [...upgrade.installed, ...target.lookup] } : target,
        apiVersion,
        kind,
        namespace,
        name,
      );
    }),
  },
);
