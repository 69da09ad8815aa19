import { archiveOf } from '../../shared/bundle/pack.ts';
import { checkUploadSize } from '../../shared/bundle/upload.ts';
import type { LikeChanges } from '../../shared/diff/changes.ts';
import type { FleetInputs } from '../../shared/fleet/inputs/port.ts';
import { readFleetFiles } from '../../shared/local/fleet-files.ts';
import { connect } from '../client/connect.ts';
import { readChanges, runPreview } from '../client/preview.ts';
import { Deadline } from '../client/wait.ts';
import type { DiffFlags } from './diff-options.ts';

/** Uploads the files that a sync would, as a preview. For JSON each target's own result is read, and else one of a group. */
export async function diffWithDeployed(
  folder: string,
  fleet: FleetInputs,
  target: string | undefined,
  flags: DiffFlags,
): Promise<LikeChanges[]> {
  const [client, deadline] = [connect(flags), new Deadline(flags)];
  const files = new Map<string, Uint8Array>();
  const { takesFolders } = await client.call('getSync');
  for (const file of await readFleetFiles(fleet, { takesFolders })) files.set(file.key, await file.read());
  const bytes = await archiveOf(files);
  checkUploadSize(folder, bytes.length);
  const request = { fleet: true, fileName: 'fleet.tgz', target, selector: flags.selector, yaml: Boolean(flags.yaml) };
  const { id, groups } = await runPreview(client, request, bytes, deadline);
  const each = groups.flatMap(({ targets }) => targets).sort();
  return readChanges(client, id, flags.json ? each.map((name) => ({ targets: [name] })) : groups, flags.yaml);
}
