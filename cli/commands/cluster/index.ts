import type { CommandEntry } from '../index.ts';

export const clusterCommands: CommandEntry[] = [];
