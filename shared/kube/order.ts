import { groupKindOf, type KubeObject } from './object.ts';

/**
 * The order in which objects are applied. Kinds are `Kind.group`, and `*` is every kind not listed.
 * What intercepts requests comes last, since it would refuse the rest while its workload is still starting.
 */
const STAGES = {
  definitions: ['Namespace', 'CustomResourceDefinition.apiextensions.k8s.io'],
  configuration: [
    // OLM deletes cluster roles whose ClusterServiceVersion it cannot find, and other objects refer to it by uid.
    'OperatorGroup.operators.coreos.com',
    'ClusterServiceVersion.operators.coreos.com',
    'PriorityClass.scheduling.k8s.io',
    'RuntimeClass.node.k8s.io',
    'StorageClass.storage.k8s.io',
    'IngressClass.networking.k8s.io',
    'NetworkPolicy.networking.k8s.io',
    'ResourceQuota',
    'LimitRange',
    'PodSecurityPolicy.policy',
    'PodDisruptionBudget.policy',
    'ServiceAccount',
    'Secret',
    'ConfigMap',
    'PersistentVolume',
    'PersistentVolumeClaim',
    'ClusterRole.rbac.authorization.k8s.io',
    'ClusterRoleBinding.rbac.authorization.k8s.io',
    'Role.rbac.authorization.k8s.io',
    'RoleBinding.rbac.authorization.k8s.io',
    'Service',
  ],
  workloads: [
    'DaemonSet.apps',
    'Pod',
    'ReplicationController',
    'ReplicaSet.apps',
    'Deployment.apps',
    'StatefulSet.apps',
    'HorizontalPodAutoscaler.autoscaling',
    'Job.batch',
    'CronJob.batch',
    'Ingress.networking.k8s.io',
    '*',
  ],
  interceptors: [
    'APIService.apiregistration.k8s.io',
    'MutatingAdmissionPolicy.admissionregistration.k8s.io',
    'MutatingAdmissionPolicyBinding.admissionregistration.k8s.io',
    'ValidatingAdmissionPolicy.admissionregistration.k8s.io',
    'ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io',
    'MutatingWebhookConfiguration.admissionregistration.k8s.io',
    'ValidatingWebhookConfiguration.admissionregistration.k8s.io',
  ],
} as const;

export type Stage = keyof typeof STAGES;

export const APPLY_STAGES = Object.keys(STAGES) as readonly Stage[];

interface Place {
  stage: Stage;
  rank: number;
}

const PLACES = new Map<string, Place>(
  APPLY_STAGES.flatMap((stage) => STAGES[stage].map((kind) => ({ stage, kind }))).map(({ stage, kind }, rank) => [
    kind,
    { stage, rank },
  ]),
);

function placeOf(object: Pick<KubeObject, 'apiVersion' | 'kind'>): Place {
  return (PLACES.get(groupKindOf(object)) ?? PLACES.get('*')) as Place;
}

export function stageOf(object: Pick<KubeObject, 'apiVersion' | 'kind'>): Stage {
  return placeOf(object).stage;
}

/** Objects of one rank keep the order in which they came. */
export function inApplyOrder(objects: readonly KubeObject[]): KubeObject[] {
  return objects
    .map((object) => ({ object, rank: placeOf(object).rank }))
    .sort((left, right) => left.rank - right.rank)
    .map(({ object }) => object);
}
