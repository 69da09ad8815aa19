import { defineConfig } from 'vitest/config';

/** These need outside programs on PATH. */
const peerTests = 'test/**/*.peers.test.ts';
/** These need the reference corpus and tools in ../shared too. */
const referenceTests = 'test/**/*.reference.test.ts';
const timeouts = { testTimeout: 120_000, hookTimeout: 120_000 };
/** Browsers and real servers keep their own time, so a test that fails with one gets a second try. */
const withPeers = { ...timeouts, retry: 1 };

export default defineConfig({
  test: {
    env: {
      AWS_EC2_METADATA_DISABLED: 'true',
      AWS_ACCESS_KEY_ID: 'test',
      AWS_SECRET_ACCESS_KEY: 'test',
      AWS_REGION: 'us-east-1',
    },
    projects: [
      {
        extends: true,
        test: { name: 'own', include: ['test/**/*.test.ts'], exclude: [peerTests, referenceTests], ...timeouts },
      },
      { extends: true, test: { name: 'peers', include: [peerTests], ...withPeers } },
      { extends: true, test: { name: 'bench', include: ['bench/*.bench.ts'], disableConsoleIntercept: true } },
      { extends: true, test: { name: 'reference', include: [referenceTests], ...withPeers } },
    ],
  },
});
