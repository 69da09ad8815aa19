// Targets share most of a chart's default values, and validating all of them again costs more than rendering the chart.
import type { Schema } from '@cfworker/json-schema';
import { getKey, isMap, type Json, setKey } from '../../../base/json.ts';
import type { AnySchema, SchemaDocuments } from './schema-documents.ts';

/** These make a subschema's meaning depend on which objects hold it, so that a copy of one of those is not the same. */
const DEPENDS_ON_IDENTITY = ['$schema', '$dynamicRef', '$recursiveRef'];

export function canBeNarrowed({ reachable }: SchemaDocuments): boolean {
  const isPlain = (schema: Schema): boolean =>
    Array.isArray(schema.allOf ?? []) && DEPENDS_ON_IDENTITY.every((keyword) => !(keyword in schema));
  return [...reachable.keys()].every(isPlain);
}

/**
 * A schema that accepts `value` just when the given one does, provided that this accepted `passed`. It skips the
 * properties that the two share by identity.
 */
export function narrowed(documents: SchemaDocuments, schema: AnySchema, value?: Json, passed?: Json): AnySchema {
  if (value === passed) return true;
  if (typeof schema !== 'object' || schema === null || !isMap(value) || !isMap(passed)) return schema;
  const narrow = (part: AnySchema): AnySchema => narrowed(documents, part, value, passed);
  const { $ref, allOf = [], properties = {}, ...rest } = schema;
  const referred = $ref === undefined ? [] : [documents.lookup[schema.__absolute_ref__ ?? $ref] as AnySchema];
  if (referred[0] !== undefined && (documents.draft === '4' || documents.draft === '7')) return narrow(referred[0]);
  const changed: Record<string, AnySchema> = {};
  for (const [key, part] of Object.entries(properties)) {
    setKey(changed, key, narrowed(documents, part, getKey(value, key), getKey(passed, key)));
  }
  return { ...rest, properties: changed, allOf: [...allOf, ...referred].map(narrow) as Schema[] };
}
