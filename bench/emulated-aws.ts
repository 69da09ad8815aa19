import { CreateBucketCommand } from '@aws-sdk/client-s3';
import { CreateQueueCommand } from '@aws-sdk/client-sqs';
import { buildApp } from 'fauxqs';
import { createS3Client, createSqsClient } from '../shared/store/aws-clients.ts';
import { createS3Store } from '../shared/store/s3-store.ts';
import type { Files } from './measure.ts';

export interface EmulatedAws {
  upload(files: Files): Promise<void>;
  has(key: string): Promise<boolean>;
  /** How many requests it has answered. */
  requests(): number;
  close(): Promise<void>;
}

/** Starts S3 and SQS on loopback, and points this process and its children at them. */
export async function startEmulatedAws(): Promise<EmulatedAws> {
  const app = buildApp({ logger: false });
  let requests = 0;
  app.addHook('onRequest', async () => void requests++);
  Object.assign(process.env, {
    AWS_EC2_METADATA_DISABLED: 'true',
    AWS_ACCESS_KEY_ID: 'none',
    AWS_SECRET_ACCESS_KEY: 'none',
    AWS_REGION: 'us-east-1',
    AWS_ENDPOINT_URL: await app.listen({ host: '127.0.0.1', port: 0 }),
    LADING_BUCKET: 'bench',
  });
  const s3 = createS3Client(process.env.AWS_ENDPOINT_URL);
  await s3.send(new CreateBucketCommand({ Bucket: 'bench' }));
  const sqs = createSqsClient(process.env.AWS_ENDPOINT_URL);
  const { QueueUrl } = await sqs.send(new CreateQueueCommand({ QueueName: 'bench' }));
  Object.assign(process.env, { LADING_UPLOAD_QUEUE_URL: QueueUrl, LADING_RENDER_QUEUE_URL: QueueUrl });
  const store = createS3Store(s3, 'bench');
  return {
    async upload(files) {
      for (const [key, content] of Object.entries(files)) await store.put(key, Buffer.from(content));
    },
    has: async (key) => (await store.head(key)) !== undefined,
    requests: () => requests,
    close: () => app.close(),
  };
}
