// Go's text/template with Sprig's functions. docs/templates.md describes the language and its limits.
export { Failure } from './failure.ts';
export { sprint } from './fmt/print.ts';
export { type FunctionTable, fn, type TemplateFunction, variadic } from './function.ts';
export { JsonFailure, jsonText, parseJson, toJson } from './json.ts';
export { lazyModule, withLazyModules } from './lazy-module.ts';
export { compileRegex } from './regex/regex.ts';
export { Run } from './run.ts';
export { toText } from './sprig/conversions.ts';
export { sprig } from './sprig/index.ts';
export { StatementCache } from './statement-cache.ts';
export { TemplateSet } from './template-set.ts';
export { byteLength, bytesOfText, textOfBytes } from './utf8.ts';
export {
  Bytes,
  type GoType,
  Integer,
  int,
  isTrue,
  isValueMap,
  kindOf,
  NIL_LIST,
  NIL_MAP,
  NIL_STRING_LIST,
  STRING_LIST,
  STRING_MAP,
  Struct,
  typed,
  typeOf,
  type Value,
  type ValueMap,
} from './value.ts';
export { isContainer, isWatched, watch } from './watched.ts';
