import { build } from 'esbuild';

export async function buildConsole(): Promise<void> {
  await build({
    entryPoints: [
      { in: 'cli/console/index.html', out: 'index' },
      { in: 'cli/console/main.tsx', out: 'console' },
      { in: 'cli/console/styles/index.css', out: 'console' },
    ],
    outdir: 'dist/console',
    loader: { '.html': 'copy' },
    bundle: true,
    minify: true,
    target: ['chrome123', 'firefox120', 'safari17.5'],
    logLevel: 'warning',
  });
}
