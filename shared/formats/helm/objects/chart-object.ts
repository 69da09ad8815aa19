import { type GoType, STRING_MAP, typed, type ValueMap } from '../../../template/index.ts';
import type { ChartMetadata } from '../chart/chart.ts';

const NO_ANNOTATIONS: GoType = { ...STRING_MAP, json: () => null };

/** `.Chart` */
export function chartObject(metadata: ChartMetadata, isRoot: boolean): ValueMap {
  return {
    APIVersion: metadata.apiVersion,
    Annotations: typed({ ...metadata.annotations }, metadata.annotations ? STRING_MAP : NO_ANNOTATIONS),
    AppVersion: metadata.appVersion,
    Condition: metadata.condition,
    Dependencies: (metadata.dependencies ?? []).map((dependency) => ({
      Alias: dependency.alias,
      Condition: dependency.condition,
      Enabled: true,
      ImportValues: dependency.importValues.map((entry) => typed({ ...entry }, STRING_MAP)),
      Name: dependency.name,
      Repository: dependency.repository,
      Tags: dependency.tags,
      Version: dependency.version,
    })),
    Deprecated: metadata.deprecated,
    Description: metadata.description,
    Home: metadata.home,
    Icon: metadata.icon,
    IsRoot: isRoot,
    Keywords: metadata.keywords,
    KubeVersion: metadata.kubeVersion,
    Maintainers: metadata.maintainers.map(({ name, email, url }) => ({ Email: email, Name: name, URL: url })),
    Name: metadata.name,
    Sources: metadata.sources,
    Tags: metadata.tags,
    Type: metadata.type,
    Version: metadata.version,
  };
}
