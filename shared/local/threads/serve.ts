// The other end of a ThreadPool.
import { on, once } from 'node:events';
import { MessageChannel, type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { inGroups } from './groups.ts';
import type { Assignment, FromWorker, Task, TaskName, ToWorker, WorkerFolder } from './messages.ts';
import { Shares } from './shares.ts';

type OpenTask = (folders: [WorkerFolder, ...WorkerFolder[]], settings: never) => Promise<Task>;

const TASKS: Record<TaskName, OpenTask> = {
  async run([{ folder, pulling }]) {
    const { openFolder } = await import('../folder-pipeline.ts');
    return (await import('./spread-jobs.ts')).runTask(openFolder(folder, {}, pulling));
  },
  async check([{ folder, pulling }]) {
    const { openCheckout } = await import('../review/checkout.ts');
    return (await import('../review/check.ts')).checkTask(openCheckout(folder, pulling));
  },
  async diff([head, base = head], settings) {
    const { openCheckout } = await import('../review/checkout.ts');
    const after = openCheckout(head.folder, head.pulling);
    const before = openCheckout(base.folder, base.pulling, after);
    return (await import('../review/diff.ts')).diffTask(before, after, settings);
  },
};

async function pulledByMain(main: MessagePort, index: number): Promise<Map<string, Uint8Array>> {
  const { port1, port2: replyTo } = new MessageChannel();
  main.postMessage({ type: 'pull', index, replyTo } satisfies FromWorker, [replyTo]);
  const [files] = await once(port1, 'message');
  port1.close();
  return files;
}

async function serve(main: MessagePort, assignment: Assignment): Promise<void> {
  const folders = assignment.folders.map(({ folder, offline }, index) => ({
    folder,
    pulling: { offline, pulledElsewhere: () => pulledByMain(main, index) },
  }));
  const task = await TASKS[assignment.task](folders as [WorkerFolder], assignment.settings as never);
  const reply = (index: number, value: unknown): void =>
    main.postMessage({ type: 'result', index, value } satisfies FromWorker);
  for await (const [message] of on(main, 'message') as AsyncIterable<[ToWorker]>) {
    if (message.type === 'finish') {
      reply(message.index, await task.finish?.());
      continue;
    }
    const requests = new Shares(message.groups, message.counters).take();
    await inGroups(requests, async ({ index, value }, admit) => reply(index, await task.run(value as never, admit)));
  }
}

/** Works for the thread that started this one, until it is stopped. */
export function serveTask(): Promise<never> {
  if (!parentPort) throw new Error('only a worker thread can serve a task');
  const main = parentPort;
  // An uncaught error ends this thread, and is passed to the main one.
  return new Promise(() =>
    serve(main, workerData).catch((error) =>
      process.nextTick(() => {
        throw error;
      }),
    ),
  );
}
