import { ChangeMessageVisibilityBatchCommand, type SQSClient } from '@aws-sdk/client-sqs';
import type { SQSRecord } from 'aws-lambda';

/** After this many deliveries SQS moves a message to the dead-letter queue: `maxReceiveCount` in infra/queues.yml. */
export const MAX_DELIVERIES = 5;

/** Long enough for one message to have been picked up before the next comes back. */
const GAP_SECONDS = 15;

/** Sees to it that any of these messages that come back do so one at a time, and no sooner than `afterMs`. */
export type Scatter = (records: readonly SQSRecord[], afterMs: number) => Promise<void>;

export function deliveriesOf(record: SQSRecord): number {
  return Number(record.attributes?.ApproximateReceiveCount ?? 1);
}

export function scatterOn(client: SQSClient, queueUrl: string): Scatter {
  return async (records, afterMs) => {
    const Entries = records.map(({ receiptHandle }, index) => ({
      Id: String(index),
      ReceiptHandle: receiptHandle,
      VisibilityTimeout: Math.ceil(afterMs / 1000) + (index + 1) * GAP_SECONDS,
    }));
    await client.send(new ChangeMessageVisibilityBatchCommand({ QueueUrl: queueUrl, Entries }));
  };
}
