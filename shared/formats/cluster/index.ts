import type { FormatEntry } from '../format.ts';
import { hasCluster } from './recognise.ts';

export const cluster: FormatEntry = {
  name: 'cluster',
  recognises: hasCluster,
  load: () => import('./format.ts').then((module) => module.clusterFormat),
};
