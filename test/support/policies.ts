import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_SCHEMA, load, Type } from 'js-yaml';
import { projectRoot } from './command.ts';

/** References become the text they were written as: `RenderQueue.Arn`, or `Bucket.Arn/status/*`. */
const schema = DEFAULT_SCHEMA.extend(
  ['!Ref', '!GetAtt', '!Sub'].map(
    (tag) => new Type(tag, { kind: 'scalar', construct: (text) => text.replace(/\$\{(.*?)\}/g, '$1') }),
  ),
);

export const resourcesIn = (file) => load(readFileSync(join(projectRoot, 'infra', file), 'utf8'), { schema }).Resources;

/** As in IAM, `*` stands for any text, slashes included. */
function matches(patterns, text) {
  const expressionOf = (pattern) => new RegExp(`^${pattern.replace(/[^\w*]/g, '\\$&').replaceAll('*', '.*')}$`, 's');
  return [patterns].flat().some((pattern) => expressionOf(pattern).test(text));
}

export function allows({ Statement }, action, resource) {
  const applying = Statement.filter(({ Action, Resource }) => matches(Action, action) && matches(Resource, resource));
  return applying.length > 0 && applying.every(({ Effect }) => Effect === 'Allow');
}

const roles = resourcesIn('roles.yml');

export const policyOfFunction = (name) =>
  roles[`${name[0].toUpperCase()}${name.slice(1)}Role`].Properties.Policies[0].PolicyDocument;

/** The action and resource that AWS would check for a request that the emulator recorded. */
export function permissionFor({ service, action, key, queueUrl }) {
  if (service === 'sqs') {
    return [
      `sqs:${action.replace(/Batch$/, '')}`,
      queueUrl.endsWith('-uploads') ? 'UploadQueue.Arn' : 'RenderQueue.Arn',
    ];
  }
  if (action === 'ListObjects') return ['s3:ListBucket', 'Bucket.Arn'];
  return [`s3:${action === 'HeadObject' ? 'GetObject' : action}`, `Bucket.Arn/${key}`];
}
