import { CreateBucketCommand, PutBucketNotificationConfigurationCommand } from '@aws-sdk/client-s3';
import {
  CreateQueueCommand,
  DeleteMessageCommand,
  GetQueueAttributesCommand,
  ReceiveMessageCommand,
} from '@aws-sdk/client-sqs';
import { MAX_DELIVERIES } from '../../functions/deliveries.ts';
import { createS3Client, createSqsClient } from '../../shared/store/aws-clients.ts';
import { createS3Store } from '../../shared/store/s3-store.ts';

let stacks = 0;

async function createQueue(sqs, name, attributes = {}) {
  const { QueueUrl: url } = await sqs.send(new CreateQueueCommand({ QueueName: name, Attributes: attributes }));
  const { Attributes } = await sqs.send(new GetQueueAttributesCommand({ QueueUrl: url, AttributeNames: ['QueueArn'] }));
  const receive = async () => {
    const command = new ReceiveMessageCommand({
      QueueUrl: url,
      MaxNumberOfMessages: 10,
      MessageSystemAttributeNames: ['All'],
    });
    return (await sqs.send(command)).Messages ?? [];
  };
  const remove = ({ ReceiptHandle }) => sqs.send(new DeleteMessageCommand({ QueueUrl: url, ReceiptHandle }));
  /** Empties the queue and gives the bodies, parsed. */
  const take = async () => {
    const messages = await receive();
    await Promise.all(messages.map(remove));
    return messages.length === 0 ? [] : [...messages.map(({ Body }) => JSON.parse(Body)), ...(await take())];
  };
  return { url, arn: Attributes.QueueArn, receive, remove, take };
}

async function createWorkQueue(sqs, name) {
  const dead = await createQueue(sqs, `${name}-dead`);
  const RedrivePolicy = JSON.stringify({ deadLetterTargetArn: dead.arn, maxReceiveCount: MAX_DELIVERIES });
  return { ...(await createQueue(sqs, name, { RedrivePolicy, VisibilityTimeout: '600' })), dead };
}

/** Makes a new bucket and its queues on an emulator, wired as serverless.yml wires them. */
export async function createStack(endpoint) {
  const [s3, sqs] = [createS3Client(endpoint), createSqsClient(endpoint)];
  const bucket = `lading-${++stacks}`;
  const uploads = await createWorkQueue(sqs, `${bucket}-uploads`);
  const renders = await createWorkQueue(sqs, `${bucket}-renders`);
  await s3.send(new CreateBucketCommand({ Bucket: bucket }));
  const QueueConfigurations = ['bundles/', 'targets/', 'values/', 'clusters/'].map((prefix) => ({
    QueueArn: uploads.arn,
    Events: ['s3:ObjectCreated:*', 's3:ObjectRemoved:*'],
    Filter: { Key: { FilterRules: [{ Name: 'prefix', Value: prefix }] } },
  }));
  await s3.send(
    new PutBucketNotificationConfigurationCommand({
      Bucket: bucket,
      NotificationConfiguration: { QueueConfigurations },
    }),
  );
  const env = {
    AWS_ENDPOINT_URL: endpoint,
    LADING_BUCKET: bucket,
    LADING_UPLOAD_QUEUE_URL: uploads.url,
    LADING_RENDER_QUEUE_URL: renders.url,
  };
  return { s3, sqs, bucket, store: createS3Store(s3, bucket), uploads, renders, env };
}
