import { delimiter, join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { loadKubeconfig } from '../../cli/commands/cluster/kubeconfig.ts';
import { scratchFolder } from '../support/command.ts';

const kubeconfig = (context, port) => `current-context: ${context}
contexts: [{ name: ${context}, context: { cluster: main } }]
clusters: [{ name: main, cluster: { server: "https://127.0.0.1:${port}", certificate-authority: ca.crt } }]
`;

afterEach(() => vi.unstubAllEnvs());

test('in KUBECONFIG the first file wins, and missing or empty files are passed over', () => {
  const folder = scratchFolder({ empty: '', a: kubeconfig('staging', 1), b: kubeconfig('production', 2) });
  vi.stubEnv('KUBECONFIG', ['absent', 'empty', 'a', 'b'].map((name) => join(folder, name)).join(delimiter));
  expect(loadKubeconfig({}).getCurrentContext()).toBe('staging');
  expect(loadKubeconfig({ context: 'production' }).getCurrentCluster()).toMatchObject({
    server: 'https://127.0.0.1:1',
    caFile: join(folder, 'ca.crt'),
  });
  expect(() => loadKubeconfig({ context: 'other' })).toThrow('the context other, or its cluster, is not defined');
});

test('no cluster is assumed when there is no kubeconfig, or its name is empty', () => {
  vi.stubEnv('KUBECONFIG', join(scratchFolder(), 'absent'));
  vi.stubEnv('KUBERNETES_SERVICE_HOST', '');
  expect(() => loadKubeconfig({})).toThrow('no kubeconfig was found');
  expect(() => loadKubeconfig({ kubeconfig: '' })).toThrow('must not be empty');
});

test('a broken kubeconfig is named by line, and not quoted', () => {
  const file = join(scratchFolder({ config: 'users:\n- token: swordfish\n bad: [' }), 'config');
  expect(() => loadKubeconfig({ kubeconfig: file })).toThrow(/config:3: is not a valid kubeconfig$/);
});
