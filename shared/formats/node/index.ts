import type { FormatEntry } from '../format.ts';

export const node: FormatEntry = {
  name: 'node',
  recognises: () => false,
  load: () => Promise.reject(new Error('the node format is not built yet')),
};
