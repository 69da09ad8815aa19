// Where the schemas of custom kinds come from: CRDs, and the `schemas` of a cluster's profile.
import { byIdentity } from '../../base/by-identity.ts';
import { parseExactJson, stringifyExactJson } from '../../base/exact-json.ts';
import { getKey, isMap, type Json, type JsonMap, valueAt } from '../../base/json.ts';
import { LIMITS } from '../../base/limits.ts';
import { InputError } from '../../base/problem.ts';
import { kindOfCrd, preservesUnknownFields, versionsOfCrd } from '../crds.ts';
import type { KubeObject } from '../object.ts';

/** One version of a custom kind. Without a schema, its objects may hold anything. */
export type CustomSchema = { openAPIV3Schema?: JsonMap; statusSubresource: boolean };

/** By `group/version/Kind`, a CustomSchema, either written out or packed by `packSchema`. */
export type ProfileSchemas = Readonly<Record<string, string | JsonMap>>;

/** By `group/version/Kind`. */
export function schemasOfCrd(crd: KubeObject): [kind: string, schema: CustomSchema][] {
  return versionsOfCrd(crd).map((version) => {
    const usable = version.schema && !preservesUnknownFields(crd) ? { openAPIV3Schema: version.schema } : {};
    return [kindOfCrd(crd, version), { ...usable, statusSubresource: version.hasStatusSubresource }];
  });
}

/** What the checks make no use of. `properties` is left alone, where these may be the names of fields. */
const UNUSED_KEYWORDS = new Set(['description', 'title', 'example', 'externalDocs', 'x-kubernetes-validations']);
const KEYWORDS_WITH_SCHEMAS = new Set(['items', 'additionalProperties', 'allOf', 'anyOf', 'oneOf', 'not']);

function trimmed(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(trimmed);
  if (!isMap(schema)) return schema;
  const keywords = Object.entries(schema).filter(([keyword]) => !UNUSED_KEYWORDS.has(keyword));
  return Object.fromEntries(
    keywords.map(([keyword, value]) => {
      if (keyword !== 'properties' || !isMap(value))
        return [keyword, KEYWORDS_WITH_SCHEMAS.has(keyword) ? trimmed(value) : value];
      return [keyword, Object.fromEntries(Object.entries(value).map(([name, field]) => [name, trimmed(field)]))];
    }),
  );
}

/** Most renders have no profile with schemas, and loading this would be a hundredth of their time. */
const zlib = (): typeof import('node:zlib') => process.getBuiltinModule('node:zlib');

/** Every job of a target reads its cluster's profile, and written out a cluster's schemas come to megabytes. */
export function packSchema({ openAPIV3Schema = {}, statusSubresource }: CustomSchema): string {
  const json = stringifyExactJson({ openAPIV3Schema: trimmed(openAPIV3Schema), statusSubresource });
  const { brotliCompressSync, constants } = zlib();
  return brotliCompressSync(json, { params: { [constants.BROTLI_PARAM_QUALITY]: 9 } }).toString('base64');
}

function unpackSchema(packed: string): Json | undefined {
  try {
    const json = zlib().brotliDecompressSync(Buffer.from(packed, 'base64'), { maxOutputLength: LIMITS.documentBytes });
    return parseExactJson(json.toString());
  } catch {
    return undefined;
  }
}

function readSchema(kind: string, given: string | JsonMap): CustomSchema {
  const entry = typeof given === 'string' ? unpackSchema(given) : given;
  const openAPIV3Schema = valueAt(entry, 'openAPIV3Schema');
  if (isMap(openAPIV3Schema))
    return { openAPIV3Schema, statusSubresource: valueAt(entry, 'statusSubresource') === true };
  const message = `the cluster's schema for ${kind} is damaged or has no openAPIV3Schema; run \`lading inspect-cluster\` again`;
  throw new InputError({ code: 'broken-cluster-schema', message });
}

/** What has been unpacked of a profile lives as long as the profile does. */
const readByProfile = byIdentity((_schemas: ProfileSchemas) => new Map<string, CustomSchema>());

export function schemaInProfile(schemas: ProfileSchemas, kind: string): CustomSchema | undefined {
  const given = getKey(schemas, kind);
  if (given === undefined) return undefined;
  const read = readByProfile(schemas);
  const schema = read.get(kind) ?? readSchema(kind, given);
  read.set(kind, schema);
  return schema;
}
