// Builds dist/. Name parts (such as `cli`) to build only those.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { chmod, cp, mkdir, readdir, readFile, rm } from 'node:fs/promises';
import { type BuildOptions, build, type Plugin } from 'esbuild';
import { zipFunction } from './zip-function.ts';

/** Puts the Go parser's two WebAssembly files inside the chunk that uses them, so that no build has to find them. */
const embedGoParser: Plugin = {
  name: 'embed-go-parser',
  setup: ({ onLoad }) =>
    onLoad({ filter: /formats.api.go.wasm\.ts$/ }, () => ({
      contents: `export { default as runtime } from 'web-tree-sitter/web-tree-sitter.wasm';
        export { default as grammar } from 'tree-sitter-go/tree-sitter-go.wasm';`,
    })),
};

/** Changes whenever the code that renders does. */
async function sourceHash(): Promise<string> {
  const hash = createHash('sha256').update(await readFile('package.json'));
  const paths = await readdir('shared', { recursive: true });
  for (const path of paths.filter((name) => /\.\w+$/.test(name)).sort()) hash.update(await readFile(`shared/${path}`));
  return hash.digest('hex').slice(0, 12);
}

/** Splitting keeps each format and each heavy library out of memory until something needs it. */
const forNode: BuildOptions = {
  bundle: true,
  splitting: true,
  minify: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  mainFields: ['module', 'main'],
  outExtension: { '.js': '.mjs' },
  chunkNames: 'chunks/[name]-[hash]',
  // Bundled CommonJS libraries call require for Node's own modules.
  banner: {
    js: "import{createRequire as __createRequire}from'node:module';const require=__createRequire(import.meta.url);",
  },
  loader: { '.wasm': 'binary' },
  plugins: [embedGoParser],
  define: { 'process.env.LADING_SOURCE_HASH': JSON.stringify(await sourceHash()) },
  logLevel: 'warning',
};

async function buildCli(): Promise<void> {
  await build({ ...forNode, entryPoints: ['cli/main.ts'], outdir: 'dist/cli' });
  await cp('cli/lading.cjs', 'dist/cli/lading.cjs');
  await chmod('dist/cli/lading.cjs', 0o755);
}

async function buildFunctions(): Promise<void> {
  for (const entry of await readdir('functions', { withFileTypes: true }).catch(() => [])) {
    if (!entry.isDirectory()) continue;
    await build({
      ...forNode,
      entryPoints: [`functions/${entry.name}/index.ts`],
      outdir: `dist/functions/${entry.name}`,
    });
    await zipFunction(`dist/functions/${entry.name}`);
  }
}

async function buildLibrary(): Promise<void> {
  await build({ ...forNode, entryPoints: ['library/index.ts'], outdir: 'dist/library' });
  execSync('tsc --project tsconfig.types.json', { stdio: 'inherit' });
}

const parts: Record<string, () => Promise<void>> = { cli: buildCli, functions: buildFunctions, library: buildLibrary };
const wanted = process.argv.slice(2);
for (const [name, buildPart] of Object.entries(parts)) {
  if (wanted.length > 0 && !wanted.includes(name)) continue;
  await rm(`dist/${name}`, { recursive: true, force: true });
  await mkdir(`dist/${name}`, { recursive: true });
  await buildPart();
}
