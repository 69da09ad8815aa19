// The package's entry for programs. docs/library.md shows it in use.
export { readBundle } from '../cli/read-bundle.ts';
export { type Bundle, bundleOf } from '../shared/bundle/bundle.ts';
export type { ConfigDocument } from '../shared/config/document.ts';
export { type ConfigKind, ConfigManager } from '../shared/config/manager.ts';
export { readDocuments } from '../shared/config/read-documents.ts';
export type { ResolvedTarget } from '../shared/config/resolved-target.ts';
export type { TargetSpec } from '../shared/config/target.ts';
export type { Generated } from '../shared/formats/format.ts';
export type { Json, JsonMap } from '../shared/kube/json.ts';
export type { KubeObject, SourcedObject } from '../shared/kube/object.ts';
export { formatProblem, InputError, type Problem } from '../shared/kube/problem.ts';
export { appendMembers, registerMember, setMembers } from '../shared/postrender/chain.ts';
export { type Member, mapObjects } from '../shared/postrender/member.ts';
export { createTarget, type OpenedBundle, openBundle, type RenderResult, render } from './render.ts';
export { runFolder } from './run-folder.ts';
