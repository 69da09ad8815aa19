import manifest from '../../package.json' with { type: 'json' };

export const LADING_VERSION: string = manifest.version;
