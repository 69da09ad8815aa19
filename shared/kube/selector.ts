import { getKey } from './json.ts';
import { isLabelKey, isLabelValue } from './names.ts';
import { InputError } from './problem.ts';

export type Selector = (labels: Readonly<Record<string, string>>) => boolean;

const EXISTS = /^(?<not>!?)\s*(?<key>[^\s!=()]+)$/;
const EQUALS = /^(?<key>[^\s!=]+)\s*(?:(?<not>!)=|==?)\s*(?<values>\S*)$/;
const AMONG = /^(?<key>\S+)\s+(?<not>not)?in\s*\((?<values>[^()]*)\)$/;

function parseRequirement(text: string): Selector {
  const { key = '', not, values } = (EXISTS.exec(text) ?? EQUALS.exec(text) ?? AMONG.exec(text))?.groups ?? {};
  const allowed = values?.split(',').map((value) => value.trim());
  if (!isLabelKey(key) || allowed?.some((value) => !isLabelValue(value))) {
    const forms = 'key=value, key!=value, key in (a,b), key notin (a,b), key or !key';
    throw new InputError({ field: 'selector', message: `"${text}" is not one of ${forms}` });
  }
  return (labels) => {
    const value = getKey(labels, key);
    return (value !== undefined && (allowed?.includes(value) ?? true)) !== Boolean(not);
  };
}

/** A label selector as kubectl's `-l` takes it. The empty selector matches everything. */
export function parseSelector(text = ''): Selector {
  const parts = text.trim() === '' ? [] : text.split(/,(?![^(]*\))/);
  const requirements = parts.map((part) => parseRequirement(part.trim()));
  return (labels) => requirements.every((holds) => holds(labels));
}
