import type { FormatEntry } from '../format.ts';

export const helm: FormatEntry = {
  name: 'helm',
  recognises: () => false,
  load: () => Promise.reject(new Error('the helm format is not built yet')),
};
