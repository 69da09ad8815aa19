import { readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { cpuMs, median, printTable } from './measure.ts';

/** Importing a handler builds its clients but sends nothing. */
const ENVIRONMENT = [
  'AWS_EC2_METADATA_DISABLED=true',
  'AWS_ACCESS_KEY_ID=none',
  'AWS_SECRET_ACCESS_KEY=none',
  'AWS_REGION=us-east-1',
  'AWS_ENDPOINT_URL=http://127.0.0.1:9',
  'LADING_BUCKET=none',
  'LADING_UPLOAD_QUEUE_URL=http://127.0.0.1:9/uploads',
  'LADING_RENDER_QUEUE_URL=http://127.0.0.1:9/renders',
];

export function benchHandlers(): void {
  const node = (...args: string[]): number => median(() => cpuMs(['env', ...ENVIRONMENT, process.execPath, ...args]));
  const bare = node('--input-type=module', '--eval', '');
  const rows = readdirSync('dist/functions')
    .filter((name) => !name.endsWith('.zip'))
    .map((name) => ({ function: name, 'CPU ms': node(resolve(`dist/functions/${name}/index.mjs`)) - bare }));
  printTable("Importing a built handler, less Node's own start", rows);
}
