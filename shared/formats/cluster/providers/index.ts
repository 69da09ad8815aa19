import type { Provider } from '../kind.ts';
import { cloudStack } from './cloudstack.ts';
import { docker } from './docker.ts';
import { nutanix } from './nutanix.ts';
import { snow } from './snow.ts';
import { tinkerbell } from './tinkerbell.ts';
import { vSphere } from './vsphere.ts';

export const PROVIDERS: readonly Provider[] = [vSphere, cloudStack, docker, snow, tinkerbell, nutanix];
