import { eksKind, type Provider } from '../kind.ts';

export const docker: Provider = { name: 'Docker', datacenter: eksKind('DockerDatacenterConfig'), allows: ['kindnetd'] };
