import { defineConfig } from 'vitest/config';

// Files named *.peers.test.ts need outside programs or the reference corpus, and run with `npm run test:peers`.
const peerTests = 'test/**/*.peers.test.ts';
const timeouts = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    env: {
      AWS_EC2_METADATA_DISABLED: 'true',
      AWS_ACCESS_KEY_ID: 'test',
      AWS_SECRET_ACCESS_KEY: 'test',
      AWS_REGION: 'us-east-1',
    },
    projects: [
      { extends: true, test: { name: 'own', include: ['test/**/*.test.ts'], exclude: [peerTests], ...timeouts } },
      { extends: true, test: { name: 'peers', include: [peerTests], ...timeouts } },
    ],
  },
});
