import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';

export const LADING = [process.execPath, resolve('dist/cli/lading.cjs')];

const scratchRoot = mkdtempSync(join(tmpdir(), 'lading-bench-'));
process.on('exit', () => rmSync(scratchRoot, { recursive: true, force: true }));

export type Files = Record<string, string | Uint8Array>;

export function writeFiles(folder: string, files: Files): string {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

export function scratchFolder(files: Files = {}): string {
  return writeFiles(mkdtempSync(join(scratchRoot, 'x')), files);
}

export function archiveOf(bundle: string): Uint8Array {
  return execFileSync('tar', ['-czh', '-C', dirname(bundle), basename(bundle)], { maxBuffer: 2 ** 28 });
}

export function nameOf(bundle: string): string {
  return basename(/\/(bundle|api|[\d.]+)$/.test(bundle) ? dirname(bundle) : bundle);
}

/** Each target has its own release name and namespace, so no two renders are alike. */
export function targetFiles(count: number, specOf = (_index: number): object => ({})): Files {
  const entries = Array.from({ length: count }, (_, index) => {
    const own = { bundle: { name: 'app', version: '*' }, namespace: `ns${index}`, ...specOf(index) };
    const target = { apiVersion: 'lading/v1', kind: 'Target', metadata: { name: `t${index}` }, spec: own };
    return [`targets/t${index}.yaml`, JSON.stringify(target)];
  });
  return Object.fromEntries(entries);
}

function lastLineOf(script: string, argv: readonly string[]): string {
  const { status, stderr } = spawnSync('bash', ['-c', script, 'bash', ...argv], { encoding: 'utf8' });
  if (status !== 0) throw new Error(`${argv.join(' ')} ended with ${status}: ${stderr.slice(-500)}`);
  return stderr.trim().split('\n').at(-1) ?? '';
}

/** For bash: runs its arguments, and ends standard error with their user and system time. */
export const TIMED = 'TIMEFORMAT="%3U %3S"; time "$@" >/dev/null';

export function timedMs(stderr: string): number {
  const seconds = stderr.trim().split('\n').at(-1)?.split(' ') ?? [];
  return seconds.reduce((sum, part) => sum + Number(part) * 1000, 0);
}

/** User and system time of a program and all its threads. */
export function cpuMs(argv: readonly string[]): number {
  return timedMs(lastLineOf(TIMED, argv));
}

/** That of a running process, which Linux counts in hundredths of a second. */
export function cpuMsOf(pid: number | undefined): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ').slice(11) ?? [];
  return (Number(user) + Number(system)) * 10;
}

export function elapsedMs([program = '', ...args]: readonly string[]): number {
  const start = performance.now();
  execFileSync(program, args, { stdio: ['ignore', 'ignore', 'pipe'], maxBuffer: 2 ** 28 });
  return performance.now() - start;
}

/** The most memory that a run of the command held. */
export function peakMb(args: readonly string[]): number {
  const report = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
  const argv = [process.execPath, '--import', report, ...LADING.slice(1), ...args];
  return Number(lastLineOf('"$@" >/dev/null', argv)) / 1024;
}

export function median(measure: () => number, runs = 5): number {
  return Array.from({ length: runs }, measure).sort((left, right) => left - right)[runs >> 1] as number;
}

export async function ownCpuMs(work: () => Promise<unknown>): Promise<number> {
  const before = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

export type Row = Record<string, string | number>;

function shown(cell: string | number | undefined): string {
  return typeof cell === 'number'
    ? cell.toFixed(cell >= 100 || Number.isInteger(cell) ? 0 : cell >= 3 ? 1 : 2)
    : (cell ?? '');
}

/** As Markdown, ready for docs/performance.md. */
export function printTable(title: string, rows: readonly Row[]): void {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const lines = [columns, columns.map(() => '---'), ...rows.map((row) => columns.map((column) => shown(row[column])))];
  console.log(`\n${title}\n\n${lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n')}`);
}
