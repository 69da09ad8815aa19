import { describe, expect, test } from 'vitest';
import { createSqsQueue } from '../../shared/store/sqs-queue.ts';
import { startEmulator } from '../support/emulator.ts';
import { queueContract } from './contract.ts';

async function open() {
  const aws = await startEmulator();
  const batches = () =>
    aws.requests.filter(({ action }) => action === 'SendMessageBatch').map(({ body }) => body.Entries);
  return { ...aws, queue: createSqsQueue(aws.sqs, aws.renders.url), take: aws.renders.take, batches };
}

const refusing = (Id, SenderFault) => ({
  status: 200,
  body: JSON.stringify({ Successful: [], Failed: [{ Id, SenderFault, Code: 'Refused' }] }),
});

describe('SQS on fauxqs', () => queueContract(open));

test('batches are full, and overlap', async () => {
  const { queue, intercept, batches } = await open();
  const waiting = [];
  intercept(() => new Promise((release) => waiting.push(release) === 3 && waiting.map((each) => each())));
  await queue.send(Array.from({ length: 25 }, (_, index) => index));
  expect(
    batches()
      .map((entries) => entries.length)
      .sort(),
  ).toEqual([10, 10, 5]);
});

test('sends that start together share a batch', async () => {
  const { queue, take, batches } = await open();
  await Promise.all([queue.send(['a']), queue.send(['b', 'c'])]);
  await queue.send(['d']);
  expect(batches().map((entries) => entries.length)).toEqual([3, 1]);
  expect((await take()).sort()).toEqual(['a', 'b', 'c', 'd']);
});

test('a batch stays within what SQS takes in one request', async () => {
  const { queue, take } = await open();
  await queue.send(['a', 'b', 'c'].map((letter) => letter.repeat(400_000)));
  expect(await take()).toHaveLength(3);
});

test('only the entries that a batch failed are sent again', async () => {
  const { queue, intercept, batches } = await open();
  const answers = [refusing('1', false)];
  intercept(() => answers.pop());
  await queue.send(['a', 'b', 'c']);
  expect(batches().map((entries) => entries.map(({ MessageBody }) => JSON.parse(MessageBody)))).toEqual([
    ['a', 'b', 'c'],
    ['b'],
  ]);
});

test.each([
  [false, 4],
  [true, 1],
])('an entry that keeps failing is an error (our fault: %s) after %i attempts', async (ourFault, attempts) => {
  const { queue, intercept, batches } = await open();
  intercept(() => refusing('0', ourFault));
  await expect(queue.send(['a'])).rejects.toThrow('Refused');
  expect(batches()).toHaveLength(attempts);
});
