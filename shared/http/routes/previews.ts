import * as z from 'zod/mini';
import * as field from '../fields.ts';
import type { Route } from '../route.ts';
import * as schema from '../schemas.ts';

const ofPreview = z.strictObject({ id: field.previewId });

export const previewRoutes = {
  createPreview: {
    method: 'POST',
    path: '/previews',
    access: 'publish',
    summary: 'Get a link through which to upload a bundle for a preview',
    body: z.strictObject({
      ...field.file,
      fleet: schema.described(
        "The file is an archive of a fleet's inputs, by bucket key, to compare with those that are deployed.",
        z.optional(z.boolean()),
      ),
      bundle: z.optional(field.name),
      version: z.optional(field.version),
      selector: z.optional(field.selector),
      target: schema.described('Cover only this target.', z.optional(field.target)),
      promoted: schema.described(
        'Also cover targets whose version or range would not take it.',
        z.optional(z.boolean()),
      ),
      yaml: schema.described(
        "Set to false if no result will be read with `yaml`. Keeping each object's YAML is slow where CRDs change.",
        z.optional(z.boolean()),
      ),
    }),
    response: schema.NewPreview,
  },
  startPreview: {
    method: 'POST',
    path: '/previews/{id}/start',
    access: 'publish',
    summary: 'Start a preview whose file has been uploaded',
    params: ofPreview,
    response: schema.Preview,
  },
  getPreview: {
    method: 'GET',
    path: '/previews/{id}',
    access: 'publish',
    summary: 'Poll a preview',
    params: ofPreview,
    response: schema.Preview,
  },
  getPreviewResult: {
    method: 'GET',
    path: '/previews/{id}/{target}',
    access: 'publish',
    summary: 'Read what a preview would do to one target',
    params: z.strictObject({ id: field.previewId, target: field.target, yaml: field.flag }),
    response: schema.PreviewResult,
  },
} as const satisfies Record<string, Route>;
