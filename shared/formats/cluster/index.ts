import type { FormatEntry } from '../format.ts';

export const cluster: FormatEntry = {
  name: 'cluster',
  recognises: () => false,
  load: () => Promise.reject(new Error('the cluster format is not built yet')),
};
