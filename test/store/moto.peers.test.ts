import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { createSqsQueue } from '../../shared/store/sqs-queue.ts';
import { configMap, fleet } from '../functions/inputs.ts';
import { createStack } from '../support/aws-stack.ts';
import { deployOn } from '../support/deployment.ts';
import { queueContract, storeContract } from './contract.ts';

let server: ReturnType<typeof spawn>;
let endpoint: string;

beforeAll(async () => {
  server = spawn('moto_server', ['-H', '127.0.0.1', '-p', '0'], { stdio: ['ignore', 'ignore', 'pipe'] });
  await once(server, 'spawn');
  endpoint = await new Promise((resolve, reject) => {
    let printed = '';
    server.on('close', () => reject(new Error(`moto_server stopped:\n${printed}`)));
    server.stderr.on('data', (chunk) => {
      printed += chunk;
      const [, address] = /Running on (http:\/\/127\.0\.0\.1:\d+)\D/.exec(printed) ?? [];
      if (address) resolve(address);
    });
  });
});

afterAll(() => server.kill());

describe('S3 on moto', () => {
  storeContract(async () => (await createStack(endpoint)).store, { racesWrites: true });

  test('a key with a control character does not spoil a listing', async () => {
    const { store } = await createStack(endpoint);
    await store.put('a/\u0001', Buffer.from('x'));
    expect((await store.list('a/')).entries).toMatchObject([{ key: 'a/\u0001' }]);
  });
});

describe('SQS on moto', () =>
  queueContract(async () => {
    const { sqs, renders } = await createStack(endpoint);
    return { queue: createSqsQueue(sqs, renders.url), take: renders.take };
  }));

test("the built functions follow moto's events, which encode slashes and start with a test event", async () => {
  const { upload, settle, read, functions } = deployOn(await createStack(endpoint));
  await upload(fleet(1));
  await settle();
  await upload({ 'bundles/shop/1.1.0+build.7.yaml': configMap('settings', 'blue') });
  await settle();
  expect(await read('rendered/shop-0/manifests.yaml')).toContain('colour: blue');
  expect(functions.unpack.logs.join()).not.toMatch(/WARN|ERROR/);
});
