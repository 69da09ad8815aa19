import { ChangeMessageVisibilityCommand } from '@aws-sdk/client-sqs';
import { expect, onTestFinished } from 'vitest';
import { builtFunction } from './built-function.ts';
import { startEmulator } from './emulator.ts';
import { allows, permissionFor, policyOfFunction } from './policies.ts';

/** The event that Lambda makes of messages received from a queue. */
export function sqsEvent(messages) {
  const Records = messages.map(({ MessageId, ReceiptHandle, Body, Attributes }) => ({
    messageId: MessageId,
    receiptHandle: ReceiptHandle,
    body: Body,
    attributes: Attributes,
    eventSource: 'aws:sqs',
  }));
  return { Records };
}

/** Hands one batch to a function, as Lambda does, except that what failed comes back at once. Gives its size. */
async function deliverBatch(sqs, queue, consumer) {
  const messages = await queue.receive();
  if (messages.length === 0) return 0;
  const { batchItemFailures } = await consumer.invoke(sqsEvent(messages));
  const failed = new Set(batchItemFailures.map(({ itemIdentifier }) => itemIdentifier));
  const release = ({ ReceiptHandle }) =>
    sqs.send(new ChangeMessageVisibilityCommand({ QueueUrl: queue.url, ReceiptHandle, VisibilityTimeout: 0 }));
  await Promise.all(messages.map((message) => (failed.has(message.MessageId) ? release : queue.remove)(message)));
  return messages.length;
}

/**
 * The built functions on emulated S3 and SQS, until the current test ends. Nothing runs by itself:
 * `settle` feeds the queues to `unpack` and `render` until both are empty, and the others are called with `invoke`.
 * The test fails if a function makes a request that its role in infra/roles.yml does not allow.
 */
export async function startDeployment() {
  return deployOn(await startEmulator());
}

/** The same on any stack. Roles are checked only if it records its requests. */
export function deployOn(aws) {
  const functions = Object.fromEntries(
    ['unpack', 'render', 'sweep', 'api'].map((name) => [name, builtFunction(name, aws.env)]),
  );
  onTestFinished(() => {
    const made = (aws.requests ?? []).filter(({ caller }) => caller in functions);
    const refused = made.filter((request) => !allows(policyOfFunction(request.caller), ...permissionFor(request)));
    expect(refused.map((request) => [request.caller, ...permissionFor(request)].join(' '))).toEqual([]);
  });
  const settle = async () => {
    while (await deliverBatch(aws.sqs, aws.uploads, functions.unpack));
    if (await deliverBatch(aws.sqs, aws.renders, functions.render)) await settle();
  };
  const upload = async (files) => {
    for (const [key, content] of Object.entries(files)) await aws.store.put(key, Buffer.from(content));
  };
  const read = async (key) => (await aws.store.get(key))?.body.toString();
  const status = async (target) => JSON.parse((await read(`status/${target}.json`)) ?? 'null');
  return { ...aws, functions, settle, upload, read, status };
}
