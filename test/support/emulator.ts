import { buildApp } from 'fauxqs';
import { onTestFinished } from 'vitest';
import { createStack } from './aws-stack.ts';

const S3_ACTIONS = {
  GET: 'GetObject',
  HEAD: 'HeadObject',
  PUT: 'PutObject',
  POST: 'PutObject',
  DELETE: 'DeleteObject',
};

/** `caller` is the access key, which for a built function is its name. `key` is a listing's prefix. */
function describeRequest({ headers, method, url, query, body }) {
  const caller = /^(?:.*Credential=)?([^/]*)/.exec(headers.authorization ?? query['X-Amz-Credential'] ?? '')[1];
  const operation = headers['x-amz-target'];
  if (operation) return { caller, service: 'sqs', action: operation.split('.')[1], queueUrl: body.QueueUrl, body };
  if (query['list-type']) return { caller, service: 's3', action: 'ListObjects', key: query.prefix ?? '' };
  const key = decodeURIComponent(url.split('?')[0].split('/').slice(2).join('/'));
  const action = method === 'DELETE' && query.uploadId ? 'AbortMultipartUpload' : S3_ACTIONS[method];
  return { caller, service: 's3', action, key };
}

/** An answer for `intercept` to give. */
export const s3Error = (status, code) => ({ status, body: `<Error><Code>${code}</Code></Error>` });

/**
 * Starts emulated S3 and SQS on loopback, with a stack in them, until the current test ends.
 * `requests` records every request. `intercept(answer)` asks `answer(request)` about each later one:
 * a `{ status, body }` is sent in the emulator's place, and nothing lets the request through.
 */
export async function startEmulator() {
  const app = buildApp({ logger: false });
  const requests = [];
  let answer: (request) => unknown;
  app.addHook('preHandler', async (request, reply) => {
    const described = describeRequest(request);
    requests.push(described);
    const given = await answer?.(described);
    if (given) return reply.status(given.status).send(given.body);
  });
  const endpoint = await app.listen({ host: '127.0.0.1', port: 0 });
  onTestFinished(() => app.close());
  const intercept = (next) => {
    answer = next;
  };
  return { ...(await createStack(endpoint)), requests, intercept };
}
