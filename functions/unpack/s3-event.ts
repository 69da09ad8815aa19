import * as z from 'zod/mini';
import { decodeS3Key } from '../../shared/store/s3-key.ts';

const message = z.union([
  z.object({ Records: z.array(z.object({ s3: z.object({ object: z.object({ key: z.string() }) }) })) }),
  // S3 sends one of these when a notification rule is set up.
  z.object({ Event: z.literal('s3:TestEvent') }),
]);

/** The keys that an S3 event is about. What happened to them is left out: events are late and out of order. */
export function changedKeys(body: string): string[] {
  const event = message.parse(JSON.parse(body));
  return 'Records' in event ? event.Records.map((record) => decodeS3Key(record.s3.object.key)) : [];
}
