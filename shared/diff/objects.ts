import { align, itemsByName, type Pair } from '../base/align.ts';
import { type Json, sameJson } from '../base/json.ts';
import { type KubeObject, nameOf } from '../kube/object.ts';
import { conceal } from '../secrets/conceal.ts';
import { createMask, type Mask, secretsOf } from '../secrets/secrets.ts';
import { writeYaml } from '../yaml/write.ts';
import type { FieldChange, ObjectDiff } from './changes.ts';
import { pairObjects } from './pair.ts';
import { withoutShared } from './without-shared.ts';

export type { FieldChange, ObjectDiff };

export interface DiffOptions {
  /** Hides values wherever they occur. The default hides those of the Secrets on both sides. */
  mask?: Mask;
  /** Whether to fill in `yaml`. */
  yaml?: boolean;
}

function pathTo(path: string, place: Pair['place']): string {
  if (typeof place === 'number') return `${path}[${place}]`;
  if (typeof place === 'object') return `${path}[name=${place.name}]`;
  if (!/^[\w-]+$/.test(place)) return `${path}[${JSON.stringify(place)}]`;
  return path === '' ? place : `${path}.${place}`;
}

/** Order matters in some named lists, such as init containers and variables. */
function reordering(path: string, before: Json | undefined, after: Json | undefined): FieldChange[] {
  const [had, has] = [itemsByName(before), itemsByName(after)];
  if (!had || !has) return [];
  const change = {
    path: `${path}[*].name`,
    before: [...had.keys()].filter((name) => has.has(name)),
    after: [...has.keys()].filter((name) => had.has(name)),
  };
  return sameJson(change.before, change.after) ? [] : [change];
}

function diffFields(path: string, before: Json | undefined, after: Json | undefined): FieldChange[] {
  if (before === after) return [];
  const pairs = align(before, after);
  if (!pairs) return [{ path, ...(before !== undefined && { before }), ...(after !== undefined && { after }) }];
  return [
    ...reordering(path, before, after),
    ...pairs.flatMap((pair) => diffFields(pathTo(path, pair.place), pair.before, pair.after)),
  ];
}

function yamlOf(object: Json | undefined): string {
  return object === undefined ? '' : writeYaml(object);
}

function diffObject(had: KubeObject | undefined, has: KubeObject | undefined, mask: Mask, yaml = false): ObjectDiff {
  const object = (has ?? had) as KubeObject;
  const { apiVersion, kind, metadata } = object;
  const [before, after] = yaml ? conceal(had, has, mask) : had && has ? conceal(...withoutShared(had, has), mask) : [];
  return {
    change: had && has ? 'changed' : had ? 'removed' : 'added',
    apiVersion,
    kind,
    ...(metadata.namespace && { namespace: mask(metadata.namespace) }),
    name: mask(nameOf(object)),
    fields: had && has ? diffFields('', before, after) : [],
    ...(yaml && { yaml: { before: yamlOf(before), after: yamlOf(after) } }),
  };
}

/** The objects that differ: those of `after` in their order, then the removed ones. Secret values never show. */
export function diffObjects(
  before: readonly KubeObject[],
  after: readonly KubeObject[],
  { mask = createMask(secretsOf([...before, ...after])), yaml }: DiffOptions = {},
): ObjectDiff[] {
  return pairObjects(before, after)
    .filter(([had, has]) => !had || !has || !sameJson(...withoutShared(had, has)))
    .map(([had, has]) => diffObject(had, has, mask, yaml));
}
