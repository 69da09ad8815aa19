import type { CommandEntry } from '../index.ts';

export const fleetCommands: CommandEntry[] = [];
