import { decodeText } from '../base/decode.ts';
import { isMap, type Json, type JsonMap } from '../base/json.ts';
import { InputError, type Problem, throwIfAny } from '../base/problem.ts';
import { CONTROL_CHARACTER } from '../base/text.ts';
import { readYamlDocuments } from '../yaml/read.ts';
import { newAliasBudget } from '../yaml/tree.ts';
import type { KubeObject, Source, SourcedObject } from './object.ts';

type Fault = [field: string, message: string];

interface Findings {
  objects: SourcedObject[];
  problems: Problem[];
  warnings: Problem[];
}

/** Nobody reads more problems or warnings than this, and millions would fill memory. */
const MOST_FINDINGS = 1000;

export function isManifestFile(path: string): boolean {
  return /\.(?:ya?ml|json)$/i.test(path);
}

function isText(value: Json | undefined): value is string {
  return typeof value === 'string' && value !== '';
}

function typeFaults({ apiVersion, kind }: JsonMap): Fault[] {
  const faults: Fault[] = [];
  if (!isText(apiVersion)) faults.push(['apiVersion', apiVersion ? 'must be a string' : 'is missing']);
  if (!isText(kind)) faults.push(['kind', kind ? 'must be a string' : 'is missing']);
  if (isText(apiVersion) && !/^[\w./-]+$/.test(apiVersion)) faults.push(['apiVersion', 'is not a group/version']);
  if (isText(kind) && !/^[A-Za-z][\w-]*$/.test(kind)) faults.push(['kind', 'may hold only ASCII letters and digits']);
  return faults;
}

function metadataFaults(object: JsonMap): Fault[] {
  const metadata = object.metadata ?? {};
  if (!isMap(metadata)) return [['metadata', 'must be a map']];
  const faults: Fault[] = [];
  for (const field of ['name', 'generateName', 'namespace']) {
    const value = metadata[field] ?? '';
    if (typeof value !== 'string') faults.push([`metadata.${field}`, 'must be a string; quote it']);
    else if (CONTROL_CHARACTER.test(value)) faults.push([`metadata.${field}`, 'has a line break or control character']);
  }
  for (const field of ['labels', 'annotations']) {
    if (!isMap(metadata[field] ?? {})) faults.push([`metadata.${field}`, 'must be a map']);
  }
  if (faults.length === 0 && !metadata.name && !metadata.generateName) {
    faults.push(['metadata.name', `is missing from this ${object.kind}`]);
  }
  return faults;
}

/** Flux has a kind of the same name in another group, which is an ordinary object. */
function isKustomizeConfig({ apiVersion, kind }: JsonMap): boolean {
  if (kind !== 'Kustomization' && kind !== 'Component') return false;
  return isText(apiVersion) ? apiVersion.startsWith('kustomize.config.k8s.io/') : kind === 'Kustomization';
}

export function kustomizationProblem(source: Source): Problem {
  return {
    ...source,
    message:
      'is a Kustomization, not an object for a cluster; save it as kustomization.yaml in a bundle of format kustomize',
  };
}

/** A list has no name, which tells it from a custom resource that has both such a kind and `items`. */
function isList({ kind, items, metadata }: JsonMap): boolean {
  if (kind === 'List') return true;
  const isNamed = isMap(metadata) && Boolean(metadata.name || metadata.generateName);
  if (!isText(kind) || !kind.endsWith('List') || items === undefined) return false;
  return !isNamed || (Array.isArray(items) && items.length > 0 && items.every((item) => isMap(item) && item.metadata));
}

function collectItems(list: JsonMap, source: Source, path: string, findings: Findings): void {
  const items = list.items ?? [];
  if (!Array.isArray(items)) {
    findings.problems.push({ ...source, field: `${path}items`, message: 'must be a list' });
    return;
  }
  // The API server leaves the type out of the items of a typed list.
  const itemType = { apiVersion: list.apiVersion ?? null, kind: String(list.kind).slice(0, -'List'.length) };
  items.forEach((item, index) => {
    const field = `${path}items[${index}]`;
    if (isMap(item)) {
      const isUntyped = itemType.kind !== '' && !item.apiVersion && !item.kind;
      collect(isUntyped ? { ...item, ...itemType } : item, source, `${field}.`, findings);
    } else if (item !== null && findings.problems.length < MOST_FINDINGS) {
      findings.problems.push({ ...source, field, message: 'must be an object' });
    }
  });
}

function collect(value: JsonMap, source: Source, path: string, findings: Findings): void {
  if (findings.problems.length >= MOST_FINDINGS) return;
  if (isKustomizeConfig(value)) {
    findings.problems.push(kustomizationProblem(source));
  } else if (isList(value)) {
    collectItems(value, source, path, findings);
  } else {
    const ofType = typeFaults(value);
    const faults = ofType.length > 0 ? ofType : metadataFaults(value);
    for (const [field, message] of faults) findings.problems.push({ ...source, field: path + field, message });
    if (faults.length === 0) findings.objects.push({ object: value as KubeObject, source });
  }
}

function isTyped(value: Json): value is JsonMap {
  return isMap(value) && (value.apiVersion !== undefined || value.kind !== undefined);
}

function collectDocument(value: Json, source: Source, findings: Findings): void {
  if (isTyped(value)) {
    collect(value, source, '', findings);
  } else if (Array.isArray(value) && value.some((item) => isTyped(item) && item.apiVersion && item.metadata)) {
    // Skipping these would leave objects out of a cluster with only a warning.
    findings.problems.push({
      ...source,
      message: 'is a bare list of objects; separate them with --- or wrap them in a List',
    });
  } else if (value !== null && findings.warnings.length < MOST_FINDINGS) {
    findings.warnings.push({ ...source, message: 'skipped a document that has neither apiVersion nor kind' });
  }
}

/** The objects of one document: itself, a List's items, or none with a warning. Throws InputError if it is broken. */
export function objectsOfDocument(value: Json, source: Source, warnings: Problem[]): SourcedObject[] {
  const findings: Findings = { objects: [], problems: [], warnings };
  collectDocument(value, source, findings);
  throwIfAny(findings.problems);
  return findings.objects;
}

/** The objects of every document of a YAML or JSON file. */
export function readManifests(
  file: string,
  bytes: Uint8Array,
  warnings: Problem[],
  aliases = newAliasBudget(),
): SourcedObject[] {
  const text = decodeText(bytes, file);
  const findings: Findings = { objects: [], problems: [], warnings };
  // Like kubectl, end the last line, which decides how a closing block scalar ends.
  for (const { value, line } of readYamlDocuments(text.endsWith('\n') ? text : `${text}\n`, file, { aliases })) {
    collectDocument(value, { file, line }, findings);
  }
  throwIfAny(findings.problems);
  return findings.objects;
}

/** The objects of files that a bundle's budget has counted, in order. The problems of all of them are thrown together. */
export function readManifestFiles(files: Iterable<[string, Uint8Array]>, warnings: Problem[]): SourcedObject[] {
  const aliases = newAliasBudget();
  const problems: (readonly Problem[])[] = [];
  const objects = [...files].flatMap(([file, bytes]) => {
    try {
      return readManifests(file, bytes, warnings, aliases);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      problems.push(error.problems);
      return [];
    }
  });
  throwIfAny(problems.flat());
  return objects;
}
