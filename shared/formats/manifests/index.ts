import type { FormatEntry } from '../format.ts';

export const manifests: FormatEntry = {
  name: 'manifests',
  recognises: () => true,
  load: () => import('./format.ts').then((module) => module.manifestsFormat),
};
