import { describe } from 'vitest';
import { FolderStore } from '../../shared/store/folder-store.ts';
import { LocalQueue } from '../../shared/store/local-queue.ts';
import { scratchFolder } from '../support/command.ts';
import { queueContract, storeContract } from './contract.ts';

describe('a folder', () => storeContract(async () => new FolderStore(scratchFolder())));

describe('the in-process queue', () =>
  queueContract(async () => {
    const queue = new LocalQueue();
    return { queue, take: async () => Array.from({ length: queue.size }, () => queue.take()) };
  }));
