// Stands in for the Lambda runtime: imports one built handler, and calls it with each event that its parent sends.
import { randomUUID } from 'node:crypto';
import { pathToFileURL } from 'node:url';

const { handler } = await import(pathToFileURL(process.argv[2]).href);

process.on('message', async ({ id, event, timeoutMs }) => {
  const deadline = Date.now() + timeoutMs;
  const context = { awsRequestId: randomUUID(), getRemainingTimeInMillis: () => deadline - Date.now() };
  const answer = await handler(event, context).then(
    (result) => ({ result }),
    (error) => ({ error: String(error) }),
  );
  // The mark tells the parent that it has read everything that this call printed.
  process.stdout.write(`END ${id}\n`, () => process.send({ id, ...answer }));
});
process.on('disconnect', () => process.exit());
process.send('ready');
