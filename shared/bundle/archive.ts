import { gunzipSync } from 'node:zlib';
import { UnpackBudget } from './budget.ts';
import { type Bundle, bundleOf } from './bundle.ts';
import { checkUploadSize, uploadExtension } from './upload.ts';

export { UnpackBudget };

export async function readUpload(fileName: string, bytes: Uint8Array, budget = new UnpackBudget()): Promise<Bundle> {
  checkUploadSize(fileName, bytes.length);
  const extension = uploadExtension(fileName);
  if (extension === '.zip') {
    const { unzipSync } = await import('fflate');
    return bundleOf(
      Object.entries(unzipSync(bytes)).filter(([name]) => !name.endsWith('/')),
      'archive',
    );
  }
  if (extension === '.tar' || extension === '.tgz' || extension === '.tar.gz') {
    const { unpackTar } = await import('modern-tar');
    const tar = extension === '.tar' ? bytes : gunzipSync(bytes, { maxOutputLength: budget.bytesLeft });
    const files = (await unpackTar(tar)).filter(({ header }) => header.type === 'file');
    return bundleOf(
      files.map(({ header, data }) => [header.name, data ?? new Uint8Array()]),
      'archive',
    );
  }
  return bundleOf([[fileName.slice(fileName.lastIndexOf('/') + 1), bytes]], 'archive');
}
