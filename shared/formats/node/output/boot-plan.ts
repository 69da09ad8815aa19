// Turns tasks into files and commands, in the terms that both outputs share.
import type { ResolvedTarget } from '../../../config/resolved-target.ts';
import { bytesOfText } from '../../../template/index.ts';
import { type DiskTask, type PackageTask, type ServiceTask, type Task, tasksOf } from '../task.ts';
import { Downloads } from './downloads.ts';
import { type Family, familyOf } from './family.ts';
import { placeFiles, type Write } from './files.ts';
import type { Command } from './shell.ts';

export interface BootPlan {
  writes: Write[];
  /** They run as one script, after disks are mounted and users made. */
  commands: Command[];
}

const OVERRIDING_UNIT_FOLDER = '/etc/systemd/system';

/** `partition: auto` is the one setting under which cloud-init never formats a device that holds a file system. */
export function filesystemOf({ device, filesystem = 'ext4' }: DiskTask): {
  device: string;
  filesystem: string;
  partition: string;
  overwrite: boolean;
} {
  return { device, filesystem, partition: 'auto', overwrite: false };
}

export function mountOf({ device, mountpoint }: DiskTask): string[] {
  return [device, mountpoint, 'auto', 'defaults,nofail'];
}

/** Those that may start go first. Each batch is one command, so that its packages can depend on each other. */
function installBatches(
  packages: readonly PackageTask[],
  family: Family,
  install: (batch: PackageTask[]) => Command,
): Command[] {
  const { withoutStarting } = family;
  const held = packages.filter(({ preventStart }) => preventStart && withoutStarting);
  const free = packages.filter(({ preventStart }) => !(preventStart && withoutStarting));
  return [
    ...(free.length > 0 ? [install(free)] : []),
    ...(held.length > 0 && withoutStarting ? withoutStarting(install(held)) : []),
  ];
}

function installFromRepositories(packages: readonly PackageTask[], target: ResolvedTarget): Command[] {
  if (packages.length === 0) return [];
  const family = familyOf(target);
  return [...family.refresh, ...installBatches(packages, family, family.install)];
}

function installFromUrls(packages: readonly PackageTask[], target: ResolvedTarget, downloads: Downloads): Command[] {
  if (packages.length === 0) return [];
  const family = familyOf(target);
  const download = ({ source = '', hash }: PackageTask): string => downloads.add({ url: source, hash });
  return installBatches(packages, family, (batch) => family.installFiles(batch.map(download)));
}

/** An empty file would mask the unit, so a service without a definition is left to its package. */
function unitFiles(services: readonly ServiceTask[], target: ResolvedTarget): Write[] {
  return services
    .filter(({ definition }) => definition.trim() !== '')
    .map(({ name, definition, holdsSecret }) => ({
      path: `${familyOf(target).unitFolder}/${name.includes('.') ? name : `${name}.service`}`,
      mode: '0644',
      bytes: bytesOfText(definition),
      holdsSecret,
      afterPackages: true,
    }));
}

/** Nothing waits for a unit, which may itself be ordered after cloud-init. */
function manage({ name, enabled, running, smartRestart }: ServiceTask): Command[] {
  // A package may have started it with the files that it shipped.
  const restart = running && smartRestart ? [['systemctl', 'try-restart', '--no-block', name]] : [];
  return [
    ['systemctl', enabled ? 'enable' : 'disable', name],
    ...restart,
    ['systemctl', running ? 'start' : 'stop', '--no-block', name],
  ];
}

/** `byCommand` are the packages that the output has no other way to install. */
export function bootPlanOf(
  tasks: readonly Task[],
  byCommand: readonly PackageTask[],
  target: ResolvedTarget,
): BootPlan {
  const downloads = new Downloads();
  const services = tasksOf(tasks, 'service');
  const units = unitFiles(services, target);
  const files = placeFiles(tasks, downloads);
  const fromUrls = installFromUrls(
    byCommand.filter(({ source }) => source),
    target,
    downloads,
  );
  const all = [
    ...tasksOf(tasks, 'disk').map(({ mountpoint }) => ['mountpoint', '-q', mountpoint]),
    // A package may ship a unit of the same name, now or in an upgrade. This copy takes precedence over it.
    ...(tasksOf(tasks, 'package').length > 0
      ? units.map(({ path }) => ['cp', path, `${OVERRIDING_UNIT_FOLDER}/`])
      : []),
    ...installFromRepositories(
      byCommand.filter(({ source }) => !source),
      target,
    ),
    ...downloads.around([...fromUrls, ...files.commands]),
    ...(services.length > 0 ? [['systemctl', 'daemon-reload']] : []),
    ...services.filter(({ manageState }) => manageState).flatMap(manage),
  ];
  // Without this the script would go on past a download whose hash is wrong.
  return { writes: [...files.writes, ...units], commands: all.length > 0 ? ['set -e', ...all] : [] };
}
