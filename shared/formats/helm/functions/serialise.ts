import { isMap } from '../../../base/json.ts';
import { InputError } from '../../../base/problem.ts';
import {
  Failure,
  type FunctionTable,
  fn,
  JsonFailure,
  lazyModule,
  NIL_LIST,
  NIL_MAP,
  parseJson,
  type Run,
  type TemplateFunction,
  toJson,
  type Value,
} from '../../../template/index.ts';
import { writeGoYaml } from '../../../yaml/write.ts';
import type { Host } from '../host.ts';

const toml = lazyModule(() => import('./toml.ts'));
const prettyYaml = lazyModule(() => import('./pretty-yaml.ts'));

function mustToYaml(value: Value, run: Run): string {
  return writeGoYaml(toJson(value, run)).slice(0, -1);
}

export function toYaml(value: Value, run: Run): string {
  try {
    return mustToYaml(value, run);
  } catch (error) {
    if (error instanceof InputError) return '';
    throw error;
  }
}

interface Syntax {
  /** Throws InputError or JsonFailure. */
  parse(text: string, host: Host): Value;
  /** What a null document gives. */
  empty(): Record<'map' | 'list', Value>;
  syntaxError: string;
  typeError: string;
}

const YAML: Syntax = {
  parse: (text, host) => host.parseYaml(text),
  empty: () => ({ map: {}, list: [] }),
  syntaxError: 'error converting YAML to JSON: yaml: ',
  typeError: 'error unmarshaling JSON: while decoding JSON: ',
};
const JSON_SYNTAX: Syntax = {
  parse: parseJson,
  empty: () => ({ map: NIL_MAP, list: NIL_LIST }),
  syntaxError: '',
  typeError: '',
};

function jsonKindOf(value: Value): string {
  if (typeof value === 'object') return Array.isArray(value) ? 'array' : 'object';
  return typeof value === 'boolean' ? 'bool' : typeof value;
}

/** A failure becomes the result: a map with the key `Error`, or a list of one message. */
function parser({ parse, empty, syntaxError, typeError }: Syntax, wanted: 'map' | 'list'): TemplateFunction {
  const failed = (message: string): Value => (wanted === 'map' ? { Error: message } : [message]);
  const goType = wanted === 'map' ? 'map[string]interface {}' : '[]interface {}';
  return fn(['string'], (text, run: Run<Host>) => {
    run.budget.reserve(text.length);
    try {
      const value = parse(text, run.host);
      if (value === null) return empty()[wanted];
      if (wanted === 'map' ? isMap(value) : Array.isArray(value)) return value;
      return failed(`${typeError}json: cannot unmarshal ${jsonKindOf(value)} into Go value of type ${goType}`);
    } catch (error) {
      if (error instanceof JsonFailure) return failed(error.message);
      if (!(error instanceof InputError)) throw error;
      const [{ line = 1, message = '' } = {}] = error.problems;
      return failed(`${syntaxError}line ${line}: ${message}`);
    }
  });
}

function toToml(value: Value, run: Run, onFailure: (message: string) => string): string {
  if (value === null) throw new Failure('nil cannot be written as TOML');
  const result = toml().writeToml(toJson(value, run));
  return typeof result === 'string' ? result : onFailure(result.error);
}

export const serialisingFunctions: FunctionTable = {
  toYaml: fn(['any'], toYaml),
  mustToYaml: fn(['any'], mustToYaml),
  toYamlPretty: fn(['any'], (value, run) => prettyYaml().writePrettyYaml(toJson(value, run))),
  fromYaml: parser(YAML, 'map'),
  fromYamlArray: parser(YAML, 'list'),
  fromJson: parser(JSON_SYNTAX, 'map'),
  fromJsonArray: parser(JSON_SYNTAX, 'list'),
  toToml: fn(['any'], (value, run) => toToml(value, run, (message) => message)),
  mustToToml: fn(['any'], (value, run) =>
    toToml(value, run, (message) => {
      throw new Failure(message);
    }),
  ),
  fromToml: fn(['string'], (text) => toml().readToml(text)),
};
