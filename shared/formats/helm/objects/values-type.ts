import { getKey } from '../../../kube/json.ts';
import { Failure, fn, type GoType, isValueMap, typed, type Value, type ValueMap } from '../../../template/index.ts';
import { toYaml } from '../functions/serialise.ts';

/** The same map under another Go type, or under none. Writes reach the original. */
function viewOf(map: ValueMap, type?: GoType): ValueMap {
  const tag = type ? typed({}, type) : {};
  return new Proxy(map, { get: (target, key) => Reflect.get(typeof key === 'symbol' ? tag : target, key) });
}

function valueAtPath(values: ValueMap, path: string): Value | undefined {
  return path
    .split('.')
    .reduce((value: Value | undefined, key) => (isValueMap(value) ? getKey(value, key) : undefined), values);
}

const methods: GoType['methods'] = {
  AsMap: fn(['self'], (values: ValueMap) => viewOf(values)),
  YAML: fn(['self'], (values: ValueMap, run) => `${toYaml(values, run)}\n`),
  Table: fn(['self', 'string'], (values: ValueMap, path) => {
    const table = valueAtPath(values, path);
    if (!isValueMap(table)) throw new Failure('there is no map at that path');
    return viewOf(table, VALUES);
  }),
  PathValue: fn(['self', 'string'], (values: ValueMap, path) => {
    const value = valueAtPath(values, path);
    if (value === undefined || isValueMap(value)) throw new Failure('there is no value at that path');
    return value;
  }),
};

/** The type of `.Values`, `$` and `.Template`. */
export const VALUES: GoType = { name: 'common.Values', methods };

/** A subchart's values and scope while another chart's templates run: plain maps, unless reached through `.Subcharts`. */
export const NESTED_VALUES: GoType = { name: 'map[string]interface {}', methods };
