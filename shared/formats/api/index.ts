import type { FormatEntry } from '../format.ts';

export const api: FormatEntry = {
  name: 'api',
  recognises: () => false,
  load: () => Promise.reject(new Error('the api format is not built yet')),
};
