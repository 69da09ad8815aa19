import { GetObjectCommand, PutObjectCommand, type S3Client } from '@aws-sdk/client-s3';
import { getSignedUrl } from '@aws-sdk/s3-request-presigner';

/** Makes links through which whoever holds them reads or writes one key, with the signer's rights, for a while. */
export interface Presigner {
  get(key: string, expiresInSeconds: number): Promise<string>;
  /** Given a size, the link takes only a body of exactly that many bytes. */
  put(key: string, expiresInSeconds: number, size?: number): Promise<string>;
}

export function createS3Presigner(client: S3Client, bucket: string): Presigner {
  return {
    get: (key, expiresIn) => getSignedUrl(client, new GetObjectCommand({ Bucket: bucket, Key: key }), { expiresIn }),
    put: (key, expiresIn, size) =>
      getSignedUrl(client, new PutObjectCommand({ Bucket: bucket, Key: key, ContentLength: size }), { expiresIn }),
  };
}
