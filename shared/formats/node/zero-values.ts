// kops runs templates on Go structs, where an unset field holds its type's zero. Values have no types, so these
// built-ins are told here which zero a missing key stands for.
import { builtins } from '../../template/builtins.ts';
import { type FunctionTable, kindOf, type TemplateFunction, type Value } from '../../template/index.ts';

const ZERO_BY_KIND: Readonly<Record<string, Value>> = { string: '', bool: false, float64: 0, int: 0n, int64: 0n };

function zeroLikeTheOthers(operands: readonly Value[]): Value {
  return ZERO_BY_KIND[kindOf(operands.find((operand) => operand !== null) ?? null)] ?? null;
}

function withZeros(name: string, zeroFor: (operands: readonly Value[]) => Value): [string, TemplateFunction] {
  const builtin = builtins[name] as TemplateFunction;
  const count = builtin.parameters.length;
  const call = (...args: unknown[]): Value => {
    const [fixed, rest] = [args.slice(0, count) as Value[], builtin.rest ? (args[count] as Value[]) : []];
    const zero = zeroFor([...fixed, ...rest]);
    const filled = (values: Value[]): Value[] => values.map((value) => value ?? zero);
    return builtin.call(...filled(fixed), ...(builtin.rest ? [filled(rest)] : []), args.at(-1));
  };
  return [name, { ...builtin, call }];
}

export const zeroValueBuiltins: FunctionTable = Object.fromEntries([
  ...['eq', 'ne', 'lt', 'le', 'gt', 'ge'].map((name) => withZeros(name, zeroLikeTheOthers)),
  ...['len', 'print', 'printf', 'println', 'html', 'js', 'urlquery'].map((name) => withZeros(name, () => '')),
  withZeros('index', () => ({})),
]);
