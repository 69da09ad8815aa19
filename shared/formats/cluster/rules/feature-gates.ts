import type { Field } from '../field.ts';
import type { ClusterContext } from '../kind.ts';

/** EKS Anywhere turns these on through its environment, which a render cannot see, so the Cluster has to say so. */
const ANNOTATION = 'lading/feature-gates';

type Feature = 'APIServerExtraArgs' | 'VSphereInPlaceUpgrade';

export function requireFeature(field: Field, feature: Feature, { cluster }: ClusterContext): void {
  const enabled = cluster
    .at('metadata.annotations')
    .child(ANNOTATION)
    .text.split(/[,\s]+/);
  field.check(
    enabled.includes(feature),
    `is behind a feature flag of EKS Anywhere; if that is on, list ${feature} in the Cluster's ${ANNOTATION} annotation`,
  );
}
