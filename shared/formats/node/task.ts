// What is to be done on a node. `lading plan` prints these as they are.
import type { Asset } from './node-values.ts';

export type FileTask = {
  task: 'file';
  type: 'file' | 'directory' | 'symlink';
  path: string;
  /** Bytes that are not UTF-8 are held as the template engine holds them. */
  contents?: string;
  asset?: Asset;
  symlink?: string;
  mode?: string;
  owner?: string;
  group?: string;
  ifNotExists: boolean;
  onChangeExecute?: string[];
  /** Its template read a key or a token. */
  holdsSecret?: true;
};

export type PackageTask = {
  task: 'package';
  name: string;
  version?: string;
  source?: string;
  hash?: string;
  preventStart?: boolean;
  healthy: boolean;
};

export type ServiceTask = {
  task: 'service';
  name: string;
  /** Empty for a unit that a package brings. */
  definition: string;
  running: boolean;
  enabled: boolean;
  manageState: boolean;
  smartRestart: boolean;
  holdsSecret?: true;
};

export type UserTask = { task: 'user'; name: string; shell?: string; home?: string };

export type DiskTask = { task: 'disk'; name: string; device: string; mountpoint: string; filesystem?: string };

export type Task = FileTask | PackageTask | ServiceTask | UserTask | DiskTask;

export type TaskOf<Type extends Task['task']> = Extract<Task, { task: Type }>;

export function tasksOf<Type extends Task['task']>(tasks: readonly Task[], type: Type): TaskOf<Type>[] {
  return tasks.filter((task): task is TaskOf<Type> => task.task === type);
}
