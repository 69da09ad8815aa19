/** S3 form-encodes keys in events and listings, so `+` is a space and `%2B` a plus sign. */
export function decodeS3Key(encoded: string): string {
  return decodeURIComponent(encoded.replaceAll('+', ' '));
}
