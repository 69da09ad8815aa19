import * as z from 'zod/mini';
import type { Json, JsonMap } from '../kube/json.ts';

const text = z.string().check(z.minLength(1, 'must not be empty'));
const anyValue = z.custom<Json>((value) => value !== undefined, 'is required');

const MARK_KEY = /^(?:[a-z0-9](?:[-a-z0-9.]{0,251}[a-z0-9])?\/)?[A-Za-z0-9](?:[-\w.]{0,61}[A-Za-z0-9])?$/;
const LABEL_VALUE = /^(?:[A-Za-z0-9](?:[-\w.]{0,61}[A-Za-z0-9])?)?$/;

function marks(value: z.ZodMiniString<string>): z.ZodMiniType<Record<string, string>> {
  return z.record(z.string(), value).check((payload) => {
    for (const key of Object.keys(payload.value).filter((name) => !MARK_KEY.test(name))) {
      const message = 'is not a valid key: an optional DNS prefix and /, then up to 63 letters, digits, -, _ and .';
      payload.issues.push({ code: 'custom', input: key, path: [key], message });
    }
  });
}

const labels = marks(
  z.string().check(z.regex(LABEL_VALUE, 'must be up to 63 letters, digits, -, _ and ., with none of -_. at its ends')),
);

const images = z.array(
  z
    .strictObject({
      name: text,
      newName: z.optional(text),
      newTag: z.optional(z.string().check(z.regex(/^\w[-\w.]{0,127}$/, 'is not a valid image tag'))),
      digest: z.optional(z.string().check(z.regex(/^[a-z0-9][-+.\w]*:[-=\w]+$/, 'must look like sha256:…'))),
    })
    .check(z.refine((image) => image.newName ?? image.newTag ?? image.digest, 'needs newName, newTag or digest')),
);

const pointer = z.string().check(z.regex(/^(?:\/(?:[^/~]|~[01])*)*$/, 'must be a JSON pointer such as /spec/replicas'));

const operation = z.discriminatedUnion('op', [
  z.strictObject({ op: z.enum(['add', 'replace', 'test']), path: pointer, value: anyValue }),
  z.strictObject({ op: z.enum(['move', 'copy']), path: pointer, from: pointer }),
  z.strictObject({ op: z.literal('remove'), path: pointer }),
]);

const patchTarget = z.strictObject({
  group: z.optional(z.string()),
  version: z.optional(text),
  kind: z.optional(text),
  name: z.optional(text),
  namespace: z.optional(text),
  labelSelector: z.optional(text),
  annotationSelector: z.optional(text),
});

const patch = z
  .strictObject({
    target: z.optional(patchTarget),
    json: z.optional(z.array(operation)),
    merge: z.optional(z.record(z.string(), anyValue) as z.ZodMiniType<JsonMap>),
  })
  .check(
    z.refine(({ json, merge }) => (json === undefined) !== (merge === undefined), 'needs either json or merge'),
    z.refine(
      ({ target, merge }) => target !== undefined || (merge?.kind !== undefined && merge.metadata !== undefined),
      'needs a target, or a merge that has kind and metadata.name',
    ),
  );

export type ImageOptions = z.infer<typeof images>[number];
export type PatchOperation = z.infer<typeof operation>;
export type PatchTarget = z.infer<typeof patchTarget>;
export type PatchOptions = z.infer<typeof patch>;

/** The options of each type of post-render member. `registerMember` adds to it. */
export const POST_RENDER_OPTIONS = new Map<string, z.ZodMiniType>([
  ['labels', labels],
  ['annotations', marks(z.string())],
  ['images', images],
  ['patch', patch],
  ['flux', z.nullable(z.strictObject({}))],
]);
