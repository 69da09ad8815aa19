import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { projectRoot } from './command.ts';

export const builtHandler = (name) => join(projectRoot, 'dist/functions', name, 'index.mjs');

async function startInstance(name, env, logs) {
  const child = fork(join(import.meta.dirname, 'function-host.ts'), [builtHandler(name)], {
    env: { ...process.env, ...env, AWS_ACCESS_KEY_ID: name },
    execArgv: [],
    silent: true,
  });
  const died = once(child, 'close').then(() =>
    Promise.reject(new Error(`${name} died:\n${logs.slice(-20).join('\n')}`)),
  );
  const out = createInterface(child.stdout);
  out.on('line', (line) => (line.startsWith('END ') ? out.emit(line) : logs.push(line)));
  createInterface(child.stderr).on('line', (line) => logs.push(line));
  await Promise.race([once(child, 'message'), died]);
  child.on('message', (answer) => child.emit(`answer ${answer.id}`, answer));
  let calls = 0;
  const call = async (event, timeoutMs) => {
    const id = ++calls;
    child.send({ id, event, timeoutMs });
    const finished = Promise.all([once(child, `answer ${id}`), once(out, `END ${id}`)]);
    const [[{ result, error }]] = await Promise.race([finished, died]);
    if (error) throw new Error(error);
    return result;
  };
  return { child, call };
}

/**
 * A function from dist/, in a process of its own that starts on the first call and stays warm until the test ends.
 * `logs` holds every line that it printed. After `kill`, the next call starts it cold.
 */
export function builtFunction(name, env) {
  const logs = [];
  let instance: ReturnType<typeof startInstance>;
  const invoke = async (event = {}, timeoutMs = 120_000) => {
    instance ??= startInstance(name, env, logs);
    return (await instance).call(event, timeoutMs);
  };
  const kill = async () => {
    const doomed = instance;
    instance = undefined;
    (await doomed)?.child.kill('SIGKILL');
  };
  onTestFinished(kill);
  return { invoke, kill, logs, pid: async () => (await instance)?.child.pid };
}
