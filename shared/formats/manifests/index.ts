import type { FormatEntry } from '../format.ts';

export const manifests: FormatEntry = {
  name: 'manifests',
  recognises: () => false,
  load: () => Promise.reject(new Error('the manifests format is not built yet')),
};
