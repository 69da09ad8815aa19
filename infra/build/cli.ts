// The command is a few large scripts with saved bytecode. As one script it costs too much to load, and so it does as
// hundreds of modules. esbuild cannot be told where to split, which is why rolldown builds it.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { build, type CodeSplittingGroup, type InputOptions, type Plugin } from 'rolldown';
import { EMBEDDED_GO_PARSER, GO_PARSER_FILE } from './embed-go-parser.ts';
import { forNode } from './options.ts';

const FOLDER = 'dist/cli';

/** Each script has these files, and what they import unless an earlier script has it. The bundler splits the rest. */
const SCRIPTS: Record<string, RegExp> = {
  start: /^cli\/main\.ts$/,
  render: /^cli\/commands\/render\.ts$|^shared\/formats\/helm\/format\.ts$/,
  archives: /^shared\/bundle\/(?:archive|tar)\.ts$/,
  documents: /^shared\/(?:config\/decode-document|config\/.*schema|formats\/\w+\/options-schema)\.ts$/,
  fleet: /^cli\/commands\/(?:run|check)\.ts$|^shared\/local\/threads\/serve\.ts$/,
};

const groups = Object.entries(SCRIPTS).map(
  ([name, files]): CodeSplittingGroup => ({ name, test: (id) => files.test(relative('.', id).replaceAll('\\', '/')) }),
);

const embedGoParser: Plugin = {
  name: 'embed-go-parser',
  load: { filter: { id: GO_PARSER_FILE }, handler: () => EMBEDDED_GO_PARSER },
};

/** A table stays JSON, which is read several times as fast as the same data in a script. */
const keepTablesApart: Plugin = {
  name: 'keep-tables-apart',
  load: {
    filter: { id: /\.generated\.json$/ },
    handler(id) {
      const file = `${basename(id, '.generated.json')}.table.json`;
      writeFileSync(join(FOLDER, file), JSON.stringify(JSON.parse(readFileSync(id, 'utf8'))));
      return { code: `export default require('./${file}');`, moduleType: 'js' };
    },
  },
};

/** lru-cache takes `performance` for its clock if there is one, and makes Node load it. It does as well with `Date`. */
const withoutPerformance: Plugin = {
  name: 'without-performance',
  transform: { filter: { id: /node_modules.lru-cache/ }, handler: (code) => `const performance = undefined;${code}` },
};

const input: InputOptions = {
  platform: 'node',
  resolve: { mainFields: forNode.mainFields },
  transform: { target: forNode.target, define: forNode.define },
  moduleTypes: { '.wasm': 'binary' },
  plugins: [embedGoParser, keepTablesApart, withoutPerformance],
  external: /\.table\.json$/,
  makeAbsoluteExternalsRelative: false,
  checks: { eval: false, ineffectiveDynamicImport: false },
};

const minify = { compress: true, mangle: true, codegen: { asciiOnly: true } };

export async function buildCli(): Promise<void> {
  await build({
    ...input,
    input: 'cli/main.ts',
    output: {
      dir: FOLDER,
      format: 'cjs',
      minify,
      comments: false,
      strict: true,
      dynamicImportInCjs: false,
      externalLiveBindings: false,
      topLevelVar: true,
      codeSplitting: { groups },
      postBanner: '(function(module,exports,require,__filename,__dirname){',
      postFooter: '})',
    },
  });
  await build({ ...input, input: 'cli/launcher.ts', output: { file: `${FOLDER}/lading.cjs`, format: 'cjs', minify } });
  for (const set of ['once', 'once-untuned', 'fleet', 'fleet-untuned']) {
    execFileSync(process.execPath, ['infra/build/save-bytecode.ts', FOLDER, set], { stdio: 'pipe' });
  }
}
