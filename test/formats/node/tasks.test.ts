import { describe, expect, test } from 'vitest';
import { ASSETS, EVERYTHING, planModel } from './models.ts';

const tasksOf = async (model, options) => (await planModel(model, options)).tasks;
const render = async (text, options) =>
  (await tasksOf({ 'files/a.template': text }, options))['file/a.template'].contents;

describe('the walk', () => {
  test('tag folders are entered only when set, and stay out of paths', async () => {
    const tasks = await tasksOf({ 'files/_a/etc/x': '', '_a/_b/files/y': '', 'files/_file': '' }, { tags: ['_a'] });
    expect(Object.entries(tasks).map(([key, { path }]) => [key, path])).toEqual([
      ['file/_a/etc/x', '/etc/x'],
      ['file/_file', '/_file'],
    ]);
  });

  test('the last entry of a key wins, and for one path the more tagged', async () => {
    const model = { 'a/files/x': 'early', 'a-b/files/x': 'late', 'files/_t/y': 'tagged', 'files/y': 'plain' };
    const { config } = await planModel(model, { tags: ['_t'] });
    expect(config.write_files.map(({ content }) => atob(content))).toEqual(['late', 'tagged']);
  });

  test('tasks come after all that they wait for', async () => {
    const tasks = await tasksOf(EVERYTHING, { values: ASSETS });
    const keys = Object.keys(tasks);
    for (const [key, { dependsOn }] of Object.entries(tasks))
      expect(keys.slice(0, keys.indexOf(key))).toEqual(expect.arrayContaining(dependsOn));
    expect(tasks['file/etc/app.conf'].dependsOn).toEqual(['disk/data', 'user/app']);
    expect(tasks['package/runtime'].dependsOn).toEqual(['UpdatePackages', 'package/chrony', 'package/socat']);
    expect(tasks['service/app.service'].dependsOn).toHaveLength(keys.length - 1);
  });

  test("upstream's faults are not copied", async () => {
    const { tasks, warnings } = await planModel({
      'files/a': '',
      'files/a.meta': 'mode: 0644\nowner: root\npath: /elsewhere',
      'files/b': '',
      'files/b.meta': 'owner: app',
      'users/app.template': 'home: /srv/{{ "app" }}',
      'packages/curl': '\n',
    });
    expect(tasks['file/a']).toMatchObject({ path: '/a', mode: '0644', owner: 'root', dependsOn: [] });
    expect(tasks['file/b'].dependsOn).toEqual(['user/app.template']);
    expect(tasks['package/curl'].name).toBe('curl');
    expect(warnings).toMatchObject([{ file: 'model/files/a.meta', line: 3, field: 'path' }]);
  });

  test('an empty folder is declared by its .meta', async () => {
    expect((await tasksOf({ 'files/srv.meta': 'type: directory' }))['file/srv']).toMatchObject({
      type: 'directory',
      path: '/srv',
    });
  });

  test('all problems come together, each with its file', async () => {
    const { message } = await planModel({
      'disks/data': 'device: /dev/sdb',
      'files/a': '',
      'files/a.meta': 'owner: app\nmode: 0999',
      'files/b.meta': 'mode: 0600',
      'files/c.asset': '',
      'files/d.template': '\n{{ Unknown }}',
      'files/services/e': '',
      'packages/--force': '',
      '_unset/files/f.template': '{{ broken',
    }).catch((error) => error);
    expect(message.split('\n')).toEqual(
      [
        'model/files/services: a services folder cannot lie inside a files folder',
        'model/disks/data:1: mountpoint: is required',
        'model/files/a.meta:2: mode: must be an octal mode',
        'model/files/b.meta: has no "b" beside it',
        'model/files/c.asset: the values list no asset named "c"',
        'model/files/d.template:2:',
        "model/packages/--force: a package's name",
      ].map((start) => expect.stringContaining(start)),
    );
  });

  test('assetPath chooses among assets of one name', async () => {
    const values = { assets: [{ url: 'https://example.com/a.tgz', members: ['bin/x', 'debug/x'] }] };
    await expect(tasksOf({ 'files/x.asset': '{}' }, { values })).rejects.toThrow('2 assets named "x"');
    expect(
      (await tasksOf({ 'files/x.asset': '{"assetPath": "debug/x"}' }, { values }))['file/x.asset'].asset.member,
    ).toBe('debug/x');
  });
});

describe('templates', () => {
  test("the bundle's values, the target's and the flags merge in that order", async () => {
    const options = {
      defaults: 'spec: { a: 1, b: 1, c: 1, gone: 1 }',
      values: { spec: { b: 2000000, c: 2, gone: null } },
      valueFlags: [{ flag: 'set', text: 'spec.c=3' }],
    };
    expect(await render('{{ .A }} {{ .b }} {{ eq .C 3 }} [{{ .Gone }}]', options)).toBe('1 2000000 true []');
  });

  test.each([
    ['{{ .No.Such }}{{ KubeDNS.Domain }}{{ Base64Encode .No }}{{ BuildFlags .No }}{{ index .No "a" }}', ''],
    ['{{ eq .No "" }} {{ ne .No 0 }} {{ lt .No 1 }} {{ len .No }}', 'true false true 0'],
    ['{{ printf "%q" .No }}{{ range .No }}x{{ else }} none{{ end }}', '"" none'],
  ])('missing keys are zero values in %s', async (text, expected) => {
    expect(await render(text)).toBe(expected);
  });

  test('BuildFlags names flags as the components do', async () => {
    const spec = {
      kubeAPIServer: {
        logLevel: 0,
        clientCAFile: '/ca',
        allocateNodeCIDRs: false,
        etcdServers: ['a', 'b'],
        image: 'x',
        address: '',
        runtimeConfig: { z: 1, a: true },
        leaderElection: { leaderElect: true },
      },
      docker: { logLevel: 'warn', ipTables: false },
    };
    expect(await render('{{ BuildFlags KubeAPIServer }}\n{{ BuildFlags .Docker }}', { values: { spec } })).toBe(
      '--allocate-node-cidrs=false --client-ca-file=/ca --etcd-servers=a,b --leader-elect=true --runtime-config=a=true,z=1 --v=0\n' +
        '--iptables=false --log-level=warn',
    );
  });

  test('keys and tokens come from the values, or the render fails', async () => {
    const text = '{{ (PrivateKey "node").AsString }}';
    expect(await render(text, { values: { secrets: { privateKeys: { node: 'PEM' } } } })).toBe('PEM');
    await expect(render(text)).rejects.toThrow('secrets.privateKeys');
  });
});
