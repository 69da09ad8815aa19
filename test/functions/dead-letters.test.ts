import { StartMessageMoveTaskCommand } from '@aws-sdk/client-sqs';
import { expect, test } from 'vitest';
import { MAX_DELIVERIES } from '../../functions/deliveries.ts';
import { sqsEvent, startDeployment } from '../support/deployment.ts';
import { s3Error } from '../support/emulator.ts';
import { fleet } from './inputs.ts';

/** The SDK does not retry this one, so each delivery fails at once. */
const refusal = s3Error(403, 'AccessDenied');

test('jobs that keep failing are dead-lettered without their batch, say so, and are redriven', async () => {
  const { upload, settle, status, intercept, sqs, renders, functions } = await startDeployment();
  await upload(fleet(4));
  intercept(({ action, key }) => action === 'PutObject' && /^revisions\/shop-[12]\//.test(key) && refusal);
  await settle();
  const states = () => Promise.all([0, 1, 2, 3].map(async (index) => (await status(`shop-${index}`)).state));
  expect(await states()).toEqual(['ready', 'failed', 'failed', 'ready']);
  expect((await status('shop-1')).problems[0].message).toContain('dead-letter queue');
  const failures = functions.render.logs.map((line) => JSON.parse(line)).filter(({ level }) => level === 'ERROR');
  expect(failures.filter(({ target }) => target === 'shop-1')).toMatchObject(
    Array(MAX_DELIVERIES).fill({ error: { name: 'AccessDenied' } }),
  );

  intercept(undefined);
  await sqs.send(new StartMessageMoveTaskCommand({ SourceArn: renders.dead.arn }));
  await settle();
  expect(await states()).toEqual(['ready', 'ready', 'ready', 'ready']);
  expect(await renders.dead.take()).toEqual([]);
});

test('a job whose process dies on its last delivery still shows in the status', async () => {
  const { upload, status, intercept, functions } = await startDeployment();
  await upload(fleet(1));
  intercept(({ key }) => key === 'targets/shop-0.yaml' && functions.render.kill());
  const Body = JSON.stringify({ type: 'render', target: 'shop-0' });
  const event = sqsEvent([{ MessageId: '1', Body, Attributes: { ApproximateReceiveCount: String(MAX_DELIVERIES) } }]);
  await expect(functions.render.invoke(event)).rejects.toThrow('render died');
  expect(await status('shop-0')).toMatchObject({ state: 'failed' });
});

test('an upload that unpack cannot get through still reaches its targets', async () => {
  const { upload, settle, status, intercept, uploads } = await startDeployment();
  const { 'bundles/shop/1.0.0.yaml': bundle, ...targets } = fleet(1);
  await upload(targets);
  await settle();
  intercept(({ caller, key }) => caller === 'unpack' && key === 'bundles/shop/1.0.0.yaml' && refusal);
  await upload({ 'bundles/shop/1.0.0.yaml': bundle });
  await settle();
  expect(await status('shop-0')).toMatchObject({ state: 'ready' });
  expect(await uploads.dead.take()).toEqual([]);
});
