// Templates are compiled to trees of closures. Their text only ever selects and parameterises these closures, so it
// cannot become code.
import type { TemplateSource } from '../failure.ts';
import type { Run } from '../run.ts';
import type { Value } from '../value.ts';

/**
 * Go has two nils. `null` is a nil found in a map or list: taking a field of it fails. `undefined` is what it becomes
 * at the end of a command: its fields are undefined too, and it can stand for an empty map. Functions see only null.
 */
export type Operand = Value | undefined;

export type Evaluate<Result = Operand> = (dot: Operand, variables: Operand[], run: Run) => Result;

export type Render = Evaluate<string>;

export interface Context {
  source: TemplateSource;
  looseFields: boolean;
}
