// Writes shared/formats/cluster/fields.generated.json: the names and types of EKS Anywhere's fields.
// Usage: node infra/generate-cluster-fields.ts EKS_ANYWHERE KUBELET
// The folders are checkouts of github.com/aws/eks-anywhere and github.com/kubernetes/kubelet, both Apache-2.0.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import type { Shape } from '../shared/formats/cluster/shape.ts';

interface OpenApiSchema {
  type?: 'string' | 'integer' | 'number' | 'boolean' | 'array' | 'object';
  items?: OpenApiSchema;
  properties?: Record<string, OpenApiSchema>;
  additionalProperties?: OpenApiSchema;
  required?: string[];
  default?: unknown;
}

const [eksAnywhere, kubelet] = process.argv.slice(2);
if (!eksAnywhere || !kubelet) throw new Error('usage: generate-cluster-fields.ts EKS_ANYWHERE KUBELET');

const kubeletSource = readFileSync(join(kubelet, 'config/v1beta1/types.go'), 'utf8');

function shapeOfGoType(type: string): Shape {
  if (type.startsWith('*')) return shapeOfGoType(type.slice(1));
  if (type.startsWith('[]')) return [shapeOfGoType(type.slice(2))];
  if (type.startsWith('map[string]')) return { '*': shapeOfGoType(type.slice('map[string]'.length)) };
  if (/^u?int\d*$/.test(type)) return 'integer';
  if (type === 'float64') return 'number';
  if (type === 'bool') return 'boolean';
  if (type === 'string' || type === 'metav1.Duration' || kubeletSource.includes(`type ${type} string`)) return 'string';
  const body = new RegExp(`^type ${type} struct {$(.*?)^}`, 'ms').exec(kubeletSource)?.[1];
  if (body === undefined) return 'any';
  const fields = [...body.matchAll(/^\t\w+\s+(\S+)\s+`json:"(\w+)/gm)];
  return Object.fromEntries(fields.map(([, fieldType = '', name]) => [name, shapeOfGoType(fieldType)]));
}

const kubeletShape = { apiVersion: 'string', kind: 'string', ...(shapeOfGoType('KubeletConfiguration') as object) };

function shapeOf({ type, items, properties, additionalProperties, required }: OpenApiSchema): Shape {
  if (type === 'array') return [shapeOf(items ?? {})];
  if (type !== 'object') return type ?? 'any';
  if (!properties) return { '*': shapeOf(additionalProperties ?? {}) };
  return Object.fromEntries(
    Object.entries(properties).map(([name, field]) => [
      required?.includes(name) && field.default === undefined ? `${name}!` : name,
      name === 'kubeletConfiguration' ? 'kubelet' : shapeOf(field),
    ]),
  );
}

const folder = join(eksAnywhere, 'config/crd/bases');
const specs = readdirSync(folder)
  .sort()
  .map((file) => parse(readFileSync(join(folder, file), 'utf8')).spec)
  .filter(({ names }) => /^(?!AWSDatacenter).*(Cluster|Config|IPPool)$/.test(names.kind))
  .map(({ names, versions }) => [names.kind, shapeOf(versions[0].schema.openAPIV3Schema.properties.spec)]);

const lines = [
  ['source', 'Field names and types from aws/eks-anywhere and kubernetes/kubelet (Apache-2.0).'],
  ['kubelet', kubeletShape],
  ...specs,
].map(([key, value]) => `${JSON.stringify(key)}: ${JSON.stringify(value)}`);
writeFileSync('shared/formats/cluster/fields.generated.json', `{\n${lines.join(',\n')}\n}\n`);
