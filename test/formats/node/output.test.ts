import { createHash } from 'node:crypto';
import { existsSync, readFileSync, readlinkSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { lineOf } from '../../../shared/formats/node/output/shell.ts';
import { run, scratchFolder, writeFiles } from '../../support/command.ts';
import { ASSETS, EVERYTHING, planModel } from './models.ts';

const commandsOf = async (model, options) =>
  (await planModel(model, { ...options, output: 'kubeadm' })).config.preKubeadmCommands;

describe('cloud-init', () => {
  test('disks, users, packages and files use its own modules', async () => {
    const { config } = await planModel(EVERYTHING, { values: ASSETS });
    expect(config).toMatchObject({
      fs_setup: [{ device: '/dev/sdb', filesystem: 'ext4', partition: 'auto', overwrite: false }],
      mounts: [['/dev/sdb', '/mnt/data', 'auto', 'defaults,nofail']],
      users: ['default', { name: 'app', homedir: '/var/lib/app' }],
      packages: [['chrony', '1:4.3'], 'socat'],
    });
    expect(config.write_files.map(({ path, permissions }) => `${path} ${permissions}`)).toEqual([
      '/etc/app.conf 0640',
      '/etc/empty 0644',
      '/run/lading/2 0600',
      '/lib/systemd/system/app.service 0644',
    ]);
    expect(config.runcmd).toContainEqual(['install', '-D', '-T', '-m', '0644', '/run/lading/2', '/mnt/data/seed']);
    expect(config.runcmd).toContainEqual(['chown', 'app', '/etc/app.conf']);
  });

  test('bytes that are not text arrive unchanged', async () => {
    const bytes = Buffer.from([0xff, 0xfe, 0, 0xc3]);
    expect((await planModel({ 'files/blob': bytes })).config.write_files[0].content).toBe(bytes.toString('base64'));
  });

  test('more than a Secret holds is refused', async () => {
    await expect(planModel({ 'files/big': 'x'.repeat(900_000) })).rejects.toThrow('over the limit of 1 MiB');
  });
});

describe('kubeadm', () => {
  test('a long file is split to fit the CRD', async () => {
    const text = '0123456789'.repeat(2000);
    const { files } = (await planModel({ 'files/long': text }, { output: 'kubeadm' })).config;
    expect(files.map(({ content, append }) => [content.length <= 10_240, append])).toEqual([
      [true, undefined],
      [true, true],
      [true, true],
    ]);
    expect(files.map(({ content }) => atob(content)).join('')).toBe(text);
  });

  test('a file that holds a token goes to a Secret', async () => {
    const values = { secrets: { tokens: { node: 'hunter2' } } };
    const { objects, config } = await planModel(
      { 'files/token.template': '{{ GetToken "node" }}' },
      { output: 'kubeadm', values },
    );
    expect(config.files).toEqual([
      expect.objectContaining({ contentFrom: { secret: { name: 'nodes-files', key: 'file-0' } } }),
    ]);
    expect(config.files[0]).not.toHaveProperty('content');
    expect(atob(atob(objects[1].data['file-0']))).toBe('hunter2');
  });
});

describe('commands', () => {
  test.each([
    ['_debian_family', ['apt-get install', 'chrony=1:4.3', 'sha1sum -c', 'exit 101', 'dpkg --force-confold -i']],
    ['_rhel_family', ['yum install', 'chrony-1:4.3', 'sha1sum -c', 'rpm -U']],
  ])('%s installs with its own tools, after checking the hash', async (tag, inOrder) => {
    expect((await commandsOf(EVERYTHING, { tags: [tag], values: ASSETS })).join('\n')).toMatch(
      new RegExp(inOrder.join('.*'), 's'),
    );
  });

  test('units need a family, and plain files do not', async () => {
    await expect(planModel({ 'services/a.service': '[Unit]' }, { tags: [] })).rejects.toThrow('spec.node.tags');
    expect((await planModel({ 'files/a': '' }, { tags: [] })).config.write_files).toHaveLength(1);
  });

  test('units are enabled, stopped or left alone as their .meta says, and never masked', async () => {
    const { config } = await planModel({
      'services/a': '',
      'services/b': '',
      'services/b.meta': '{"running": false}',
      'services/c': '',
      'services/c.meta': '{"manageState": false}',
    });
    expect(config.write_files).toBeUndefined();
    expect(config.runcmd.slice(1).map((words) => words.slice(1).join(' '))).toEqual([
      'daemon-reload',
      'enable a',
      'try-restart --no-block a',
      'start --no-block a',
      'disable b',
      'stop --no-block b',
    ]);
  });

  test('any word reaches a program as it is, and never looks like Jinja', async () => {
    const words = fc.sample(fc.string({ unit: fc.constantFrom(...'a \'"\\$`{}%#=*~;&\né') }), {
      seed: 1,
      numRuns: 500,
    });
    const line = lineOf(['printf', '%s\\0', ...words]);
    expect(line).not.toMatch(/\{[{%#]/);
    expect((await run(['sh', '-c', line])).out.split('\0').slice(0, -1)).toEqual(words);
  });
});

/** Runs a model's commands for real, with its paths moved into a scratch folder and curl replaced by a copy. */
async function boot(model, { existing = {}, hash }) {
  const root = scratchFolder(existing);
  const values = { assets: [{ url: 'https://example.com/tool', hash }] };
  const { config } = await planModel(model, { output: 'kubeadm', values });
  for (const { path, content } of config.files) writeFiles(root, { [path]: Buffer.from(content, 'base64') });
  const curl = 'curl() { while [ "$1" != -o ]; do shift; done; printf tool > "$2"; }';
  const script = config.preKubeadmCommands.join('\n').replace(/(?<=[ '])\/(?=srv|run\/lading|var\/cache)/g, `${root}/`);
  const { code } = await run(['sh', '-c', `${curl}\n${script}`], { cwd: root });
  return { code, at: (path) => join(root, 'srv', path) };
}

describe('when run', () => {
  const model = {
    'files/srv/kept': 'new',
    'files/srv/kept.meta': 'ifNotExists: true',
    'files/srv/made': 'new',
    'files/srv/made.meta': 'ifNotExists: true\nmode: 600',
    "files/srv/it's $HOME": 'odd',
    'files/srv/link': '',
    'files/srv/link.meta': 'symlink: -target',
    'files/srv/bin.meta': 'mode: 0750',
    'files/srv/bin/tool.asset': '',
    'files/srv/bin/tool.asset.meta': 'mode: 0755',
  };

  test('files, folders, links and assets end up as declared', async () => {
    const { code, at } = await boot(model, {
      existing: { 'srv/kept': 'old' },
      hash: createHash('sha256').update('tool').digest('hex'),
    });
    expect(code).toBe(0);
    expect(['kept', 'made', "it's $HOME", 'bin/tool'].map((path) => readFileSync(at(path), 'utf8'))).toEqual([
      'old',
      'new',
      'odd',
      'tool',
    ]);
    expect(['made', 'bin', 'bin/tool'].map((path) => statSync(at(path)).mode & 0o777)).toEqual([0o600, 0o750, 0o755]);
    expect(readlinkSync(at('link'))).toBe('-target');
  });

  test('a wrong hash stops the script before anything is installed', async () => {
    const { code, at } = await boot(model, { hash: '0'.repeat(64) });
    expect(code).toBe(1);
    expect(existsSync(at('bin/tool'))).toBe(false);
  });
});
