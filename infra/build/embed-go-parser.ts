// The Go parser's two WebAssembly files go inside the code that uses them, so that no build has to find them.
import type { Plugin } from 'esbuild';

export const GO_PARSER_FILE = /formats.go-types.go.wasm\.ts$/;

export const EMBEDDED_GO_PARSER = `export { default as runtime } from 'web-tree-sitter/web-tree-sitter.wasm';
  export { default as grammar } from 'tree-sitter-go/tree-sitter-go.wasm';`;

export const embedGoParser: Plugin = {
  name: 'embed-go-parser',
  setup: ({ onLoad }) => onLoad({ filter: GO_PARSER_FILE }, () => ({ contents: EMBEDDED_GO_PARSER })),
};
