import { FAILSAFE_SCHEMA, loadAll, Type, YAMLException } from 'js-yaml';
import type { Json } from '../json.ts';
import { InputError } from '../problem.ts';
import { resolvePlain } from './scalars.ts';

export interface YamlDocument {
  value: Json;
  line: number;
}

const schema = FAILSAFE_SCHEMA.extend({
  implicit: [
    new Type('tag:yaml.org,2002:merge', { kind: 'scalar', resolve: (text) => text === '<<' }),
    new Type('!plain', { kind: 'scalar', construct: resolvePlain }),
  ],
});

export function readYamlDocuments(text: string, file: string): YamlDocument[] {
  const lines: number[] = [];
  let depth = 0;
  try {
    const values = loadAll(text, undefined, {
      schema,
      json: true,
      listener(event, state) {
        if (event === 'close') depth--;
        else if (depth++ === 0) lines.push(state.line + 1);
      },
    }) as Json[];
    return values.map((value, index) => ({ value, line: lines[index] ?? 1 })).filter(({ value }) => value !== null);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    throw new InputError({ file, line: error.mark.line + 1, message: error.reason });
  }
}

export function readYaml(text: string, file: string): Json {
  return readYamlDocuments(text, file)[0]?.value ?? null;
}
