import type { FormatEntry } from '../format.ts';

export const olm: FormatEntry = {
  name: 'olm',
  recognises: () => false,
  load: () => Promise.reject(new Error('the olm format is not built yet')),
};
