import { format, type OutputUnit, type Schema, validate } from '@cfworker/json-schema';
import { isMap, type Json, type JsonMap } from '../../../base/json.ts';
import { once } from '../../../base/once.ts';
import type { Problem } from '../../../base/problem.ts';
import type { BundleFiles } from '../../../bundle/bundle.ts';
import { withFloats } from '../../../config/values.ts';
import { compileRegex, Failure } from '../../../template/index.ts';
import { escapeRegex } from '../chart/glob.ts';
import { canBeNarrowed, narrowed } from './schema-changes.ts';
import { type AnySchema, invalidSchema, orInvalidSchema, SchemaDocuments } from './schema-documents.ts';
import { GO_FORMATS, isEnforced } from './schema-formats.ts';
import { describeViolations, PATTERN_FORMAT } from './schema-messages.ts';

/**
 * A chart's values.schema.json. The validator runs patterns with JavaScript's RegExp, which differs from Go's and can
 * take exponential time, so each is rewritten to reach RE2 instead. Use it inside withLazyModules.
 */
export class ValuesSchema {
  /** What is not checked. */
  readonly warnings: Problem[];
  readonly #documents: SchemaDocuments;
  readonly #patternFormats: Record<string, (text: string) => boolean> = {};
  /** Each schema with `patternProperties`, and what that held before it was rewritten. */
  readonly #keyPatterns = new Map<Schema, [pattern: string, schema: AnySchema][]>();
  readonly #canBeNarrowed = once(() => canBeNarrowed(this.#documents));
  /** The latest values without a violation. */
  #passed: JsonMap | undefined;
  #checkTime: () => void = () => {};

  constructor(folder: string, files: BundleFiles) {
    this.#documents = new SchemaDocuments(folder, files);
    const { file, reachable, unresolved } = this.#documents;
    this.warnings = [...new Set(unresolved.values())].map((url) => ({
      code: 'schema-not-pulled',
      file,
      message: `values were not checked against ${url}, which is not in the bundle; \`lading pull\` brings it`,
    }));
    orInvalidSchema(file, 'is not a valid schema', () => {
      loosenAroundUnresolved(this.#documents);
      for (const schema of reachable.keys()) this.#adapt(schema);
    });
  }

  /** `prefix` leads from the root's values to these. `checkTime` throws once the render has taken too long. */
  problemsOf(values: JsonMap, prefix: readonly string[], checkTime: () => void): Problem[] {
    const { file, root, draft, lookup } = this.#documents;
    const instance = withFloats(values);
    const keys = this.#keyPatterns.size > 0 ? [...keysIn(instance)] : [];
    const passed = this.#passed;
    this.#checkTime = checkTime;
    Object.assign(format, GO_FORMATS, this.#patternFormats);
    try {
      for (const [schema, patterns] of this.#keyPatterns) schema.patternProperties = spelledOut(patterns, keys);
      const errors: OutputUnit[] = orInvalidSchema(
        file,
        'is not a valid schema, or refers to itself without end',
        () => {
          const changes = passed && this.#canBeNarrowed() && narrowed(this.#documents, root, instance, passed);
          if (changes && validate(instance, changes, draft, lookup).valid) return [];
          return validate(instance, root, draft, lookup, false).errors;
        },
      );
      if (errors.length === 0) this.#passed = instance;
      return describeViolations(errors, prefix, instance).map((problem) => ({
        ...problem,
        code: 'invalid-values',
        file,
      }));
    } catch (error) {
      throw error instanceof Failure ? invalidSchema(file, error.message) : error;
    } finally {
      for (const name of Object.keys(this.#patternFormats)) delete format[name];
    }
  }

  #adapt(schema: Schema): void {
    const { file, draft } = this.#documents;
    const { pattern, patternProperties, $ref } = schema;
    if (draft === '2020-12' && Array.isArray(schema.items)) {
      throw invalidSchema(file, 'items may be a list only with a $schema before 2020-12; use prefixItems');
    }
    const enforcesFormats = draft === '4' || draft === '7';
    if (!enforcesFormats || !isEnforced(schema.format)) delete schema.format;
    if (typeof pattern === 'string') {
      this.#patternFormats[PATTERN_FORMAT + pattern] = (text) => matches(pattern, text);
      schema.allOf = [...(schema.allOf ?? []), { format: PATTERN_FORMAT + pattern }];
      delete schema.pattern;
    }
    if (patternProperties) this.#keyPatterns.set(schema, Object.entries(patternProperties));
    // Only references let a small schema take very long, so the clock is read whenever one is followed.
    const get = (): string | undefined => {
      this.#checkTime();
      return $ref;
    };
    if ($ref) Object.defineProperty(schema, '$ref', { get });
  }
}

/**
 * A reference that cannot be followed accepts everything. Under `not`, `if` or `oneOf` that would refuse good values,
 * as would `unevaluatedProperties` beside it, so those keywords are weakened or dropped.
 */
function loosenAroundUnresolved({ reachable, unresolved }: SchemaDocuments): void {
  if (unresolved.size === 0) return;
  const users = new Map<unknown, Set<Schema>>();
  for (const [schema, parts] of reachable) {
    for (const part of parts) if (isMap(part)) users.set(part, (users.get(part) ?? new Set<Schema>()).add(schema));
  }
  const uncertain = new Set<Schema>(unresolved.keys());
  for (const schema of uncertain) for (const user of users.get(schema) ?? []) uncertain.add(user);
  for (const schema of uncertain) {
    const drop = (...keywords: string[]): void => {
      for (const keyword of keywords) delete schema[keyword];
    };
    drop('unevaluatedProperties', 'unevaluatedItems', 'maxContains');
    if (unresolved.has(schema)) drop('$ref');
    if (uncertain.has(schema.not as Schema)) drop('not');
    if (uncertain.has(schema.if as Schema)) drop('if', 'then', 'else');
    if (schema.oneOf?.some((choice) => uncertain.has(choice))) {
      schema.allOf = [...(schema.allOf ?? []), { anyOf: schema.oneOf }];
      drop('oneOf');
    }
  }
}

function matches(pattern: string, text: string): boolean {
  return compileRegex(pattern).test(text);
}

/** Replaces each pattern by one that lists the keys which it matches. */
function spelledOut(patterns: [string, AnySchema][], keys: string[]): Record<string, AnySchema> {
  return Object.fromEntries(
    patterns.flatMap(([pattern, schema], index) => {
      const matching = keys.filter((key) => matches(pattern, key)).map(escapeRegex);
      return matching.length > 0 ? [[`^(?<p${index}>${matching.join('|')})$`, schema]] : [];
    }),
  );
}

function keysIn(value: Json, keys = new Set<string>()): Set<string> {
  if (typeof value !== 'object' || value === null) return keys;
  if (isMap(value)) for (const key in value) keys.add(key);
  for (const part of Object.values(value)) keysIn(part, keys);
  return keys;
}
