import type { CommandEntry } from '../index.ts';

export const fleetCommands: CommandEntry[] = [
  { name: 'dev', summary: 'Watch a folder, and serve the API and the console for it', load: () => import('./dev.ts') },
];
