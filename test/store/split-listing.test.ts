import fc from 'fast-check';
import { expect, test } from 'vitest';
import { visitPages } from '../../shared/store/split-listing.ts';
import { memoryBucket } from '../simulation/memory-bucket.ts';

const key = fc.stringMatching(/^r\/[ab/-]{1,4}$/);

test('wherever a listing is cut, each key is visited once', () =>
  fc.assert(
    fc.asyncProperty(fc.uniqueArray(key, { size: 'medium' }), fc.array(key), async (keys, cuts) => {
      const bucket = memoryBucket(Date.now);
      for (const each of ['q', ...keys, 's']) bucket.put(each, Buffer.from('x'));
      const store = { list: async (prefix, options) => bucket.list(prefix, { ...options, limit: 3 }) };
      const visited = [];
      await visitPages(store, 'r/', cuts, async (page) => visited.push(...page.map((entry) => entry.key)));
      expect(visited.sort()).toEqual(keys.sort());
    }),
    { seed: 1 },
  ));
