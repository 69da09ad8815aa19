// Two versions of an object without the maps and lists that they share, so that a small change to a large CRD does not
// cost masking and comparing its schema. Scalars stay, since one such as `kind` or `name` can say that its neighbour is
// secret, and so do the items of a list, since they have places.
import { getKey, isMap, type Json, type JsonMap, type MutableMap, sameJson, setKey, valueAt } from '../base/json.ts';
import type { Sides } from '../secrets/conceal.ts';

type Reduce = (before: Json | undefined, after: Json | undefined) => Sides;

function reduceMaps(before: JsonMap, after: JsonMap, reduce: Reduce): [JsonMap, JsonMap] {
  const maps: [MutableMap, MutableMap] = [{}, {}];
  for (const key of new Set([...Object.keys(before), ...Object.keys(after)])) {
    const [had, has] = reduce(getKey(before, key), getKey(after, key));
    if (had !== undefined) setKey(maps[0], key, had);
    if (has !== undefined) setKey(maps[1], key, has);
  }
  return maps;
}

/** Whether a diff pairs each item with the one at its own index, whichever names it comes to mask. */
function haveSamePlaces(before: readonly Json[], after: readonly Json[]): boolean {
  return (
    before.length === after.length && before.every((item, at) => valueAt(item, 'name') === valueAt(after, at, 'name'))
  );
}

function reduceItem(before: Json | undefined, after: Json | undefined): Sides {
  if (isMap(before) && isMap(after)) return reduceMaps(before, after, reduceField);
  if (!Array.isArray(before) || !Array.isArray(after) || !haveSamePlaces(before, after)) return [before, after];
  const items = before.map((item, at) => reduceItem(item, after[at]) as [Json, Json]);
  return [items.map(([had]) => had), items.map(([, has]) => has)];
}

function reduceField(before: Json | undefined, after: Json | undefined): Sides {
  return typeof before === 'object' && sameJson(before, after) ? [undefined, undefined] : reduceItem(before, after);
}

/** The targets of an upgrade all bring the same two versions of a CRD's `spec`. */
const reducedFields = new WeakMap<object, { after: Json | undefined; sides: Sides }>();

function reduceFieldOnce(before: Json | undefined, after: Json | undefined): Sides {
  if (!isMap(before)) return reduceField(before, after);
  const known = reducedFields.get(before);
  if (known && known.after === after) return known.sides;
  const sides = reduceField(before, after);
  reducedFields.set(before, { after, sides });
  return sides;
}

/** The results are equal only if the objects are. */
export function withoutShared(before: JsonMap, after: JsonMap): [JsonMap, JsonMap] {
  return reduceMaps(before, after, reduceFieldOnce);
}
