import type { Options } from '../command.ts';
import { ApiClient } from './client.ts';
import { Endpoint } from './endpoint.ts';

export const urlOption = {
  url: { type: 'string', value: 'URL', help: 'The API of a deployed stack or of `lading dev` (default: $LADING_URL)' },
} as const satisfies Options;

export function endpointOf({ url }: { url?: string }): Endpoint {
  return new Endpoint(url ?? process.env.LADING_URL);
}

export function connect(flags: { url?: string }): ApiClient {
  return new ApiClient(endpointOf(flags));
}
