import { connect } from '../client/connect.ts';
import { packBundle } from '../client/pack.ts';
import { readChanges, runPreview } from '../client/preview.ts';
import { Deadline } from '../client/wait.ts';
import { printJson, remark } from '../print.ts';
import type { DiffFlags } from './diff-options.ts';
import { formatChanges } from './print-changes.ts';

/** Previews a bundle on the deployed fleet, prints the result and gives the exit code. */
export async function diffBundle(path: string, target: string | undefined, flags: DiffFlags): Promise<number> {
  const [client, deadline] = [connect(flags), new Deadline(flags)];
  const { name: bundle, version, fileName, bytes } = await packBundle(path, flags);
  const promoted = flags.promoted || target !== undefined;
  const request = { target, selector: flags.selector, promoted, bundle, version, fileName, yaml: Boolean(flags.yaml) };
  const preview = await runPreview(client, request, bytes, deadline);
  const changes = await readChanges(client, preview.id, preview.groups, flags.yaml);
  if (flags.json) {
    const groups = changes.map(({ targets, example: { target: _first, ...result } }) => ({ targets, ...result }));
    printJson({ ...preview, groups });
  } else {
    process.stdout.write(formatChanges(changes, flags));
  }
  if (changes.every(({ example }) => example.outcome === 'skipped')) {
    const hint = changes.length > 0 && !promoted ? '; --promoted shows what promoting them would do' : '';
    remark(`No target would take ${[preview.bundle, preview.version].join(' ').trim()}${hint}`);
  }
  return changes.some(({ example }) => example.outcome === 'failed') ? 1 : 0;
}
