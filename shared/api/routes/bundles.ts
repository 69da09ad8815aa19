import * as z from 'zod/mini';
import * as field from '../fields.ts';
import { type Route, YAML } from '../route.ts';
import * as schema from '../schemas.ts';

const file = { fileName: field.fileName, size: field.size };
const ofPreview = z.strictObject({ id: field.previewId });

export const bundleRoutes = {
  listBundles: {
    method: 'GET',
    path: '/bundles',
    access: 'view',
    summary: 'List bundles',
    params: z.strictObject(field.paging),
    response: schema.pageOf(schema.BundleRow),
  },
  listVersions: {
    method: 'GET',
    path: '/bundles/{bundle}',
    access: 'view',
    summary: "List a bundle's versions, highest first",
    params: z.strictObject({ bundle: field.name, ...field.paging }),
    response: schema.pageOf(schema.BundleVersion),
  },
  getBundle: {
    method: 'GET',
    path: '/bundles/{bundle}/{version}',
    access: 'view',
    summary: 'Inspect a version of a bundle',
    params: z.strictObject({ bundle: field.name, version: field.version }),
    response: schema.BundleDetails,
  },
  listBundleSteps: {
    method: 'GET',
    path: '/steps/bundles/{bundle}/{version}',
    access: 'reveal',
    summary: 'List the steps that a bundle gives with its defaults',
    params: z.strictObject({ bundle: field.name, version: field.version, ...field.paging }),
    response: schema.pageOf(schema.StepRow),
  },
  getBundleStep: {
    method: 'GET',
    path: '/steps/bundles/{bundle}/{version}/{index}',
    access: 'reveal',
    summary: "Read the manifest of one of a bundle's steps",
    params: z.strictObject({ bundle: field.name, version: field.version, index: field.index }),
    response: YAML,
  },
  createUpload: {
    method: 'POST',
    path: '/uploads',
    access: 'publish',
    summary: 'Get a link through which to upload a version of a bundle',
    body: z.strictObject({ bundle: field.name, version: field.version, ...file }),
    response: schema.UploadLink,
  },
  createPreview: {
    method: 'POST',
    path: '/previews',
    access: 'publish',
    summary: 'Get a link through which to upload a bundle for a preview',
    body: z.strictObject({
      ...file,
      bundle: z.optional(field.name),
      version: z.optional(field.version),
      selector: z.optional(field.selector),
      promoted: schema.described(
        'Also cover targets whose version or range would not take it.',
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
