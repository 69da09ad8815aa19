// The control plane, the worker groups and external etcd of a Cluster.
import { isLabelKey, isLabelValue } from '../../../kube/names.ts';
import type { Field } from '../field.ts';
import { type ClusterContext, managerOf, type Rule } from '../kind.ts';
import { requireFeature } from './feature-gates.ts';

export function workersOf(spec: Field): Field[] {
  return spec.at('workerNodeGroupConfigurations').items;
}

/** The groups whose nodes run a kubelet. */
export function kubeletGroupsOf(spec: Field): Field[] {
  return [spec.at('controlPlaneConfiguration'), ...workersOf(spec)];
}

export const defaultWorkers: Rule = (spec) => {
  workersOf(spec)[0]?.at('name').defaultTo('md-0');
  for (const group of workersOf(spec)) {
    const autoscaling = group.at('autoscalingConfiguration');
    if (!group.at('count').exists) group.at('count').set(autoscaling.exists ? autoscaling.at('minCount').number : 1);
  }
};

export const validateQuorum: Rule = (spec) => {
  const [controlPlane, etcd] = [spec.at('controlPlaneConfiguration.count'), spec.at('externalEtcdConfiguration')];
  if (controlPlane.requireAtLeast(1) && !etcd.exists) {
    controlPlane.check(controlPlane.number % 2 === 1, 'must be odd unless etcd is external');
  }
  const members = etcd.at('count');
  if (etcd.exists && members.requireAtLeast(1)) members.check(members.number % 2 === 1, 'must be odd');
};

function validateSize(group: Field): void {
  const [count, autoscaling] = [group.at('count'), group.at('autoscalingConfiguration')];
  const [min, max] = [autoscaling.at('minCount'), autoscaling.at('maxCount')];
  if (!autoscaling.exists) {
    count.requireAtLeast(0);
  } else if (min.requireAtLeast(0) && min.check(min.number <= max.number, 'must not exceed maxCount')) {
    const rule = `must lie between the minCount and maxCount of autoscalingConfiguration, ${min.number} and ${max.number}`;
    count.check(min.number <= count.number && count.number <= max.number, rule);
  }
}

export const validateWorkers: Rule = (spec, context) => {
  const names = new Set<string>();
  for (const group of workersOf(spec)) {
    group.at('name').requireText((name) => !names.has(name), 'is the name of an earlier group too');
    names.add(group.at('name').text);
    validateSize(group);
  }
  const repelsPods = (group: Field): boolean =>
    group.at('taints').items.some((taint) => ['NoSchedule', 'NoExecute'].includes(taint.at('effect').text));
  if (workersOf(spec).length > 0 && managerOf(context) === undefined && workersOf(spec).every(repelsPods)) {
    const message = 'a self-managed cluster needs one group without NoSchedule and NoExecute taints';
    spec.at('workerNodeGroupConfigurations').fail(message);
  }
};

export const validateWithoutWorkers: Rule = (spec, { provider }) => {
  if (workersOf(spec).length > 0 || !provider) return;
  const groups = spec.at('workerNodeGroupConfigurations');
  if (!groups.check(!!provider.allows?.includes('no workers'), `needs at least one group on ${provider.name}`)) return;
  const [taints, version] = [spec.at('controlPlaneConfiguration.taints'), spec.at('kubernetesVersion')];
  taints.check(taints.isEmpty, 'must be empty when there are no workerNodeGroupConfigurations');
  version.check(Number(version.text.split('.')[1]) > 21, 'must be above 1.21 without workerNodeGroupConfigurations');
};

export const validateNodeLabels: Rule = (spec) => {
  for (const labels of kubeletGroupsOf(spec).map((group) => group.at('labels'))) {
    for (const key of labels.keys) {
      const label = labels.child(key);
      label.check(isLabelKey(key), 'is not a valid label key');
      label.check(isLabelValue(label.text), 'is not a valid label value');
    }
  }
};

function validateInPlace(strategy: Field, context: ClusterContext): void {
  const { provider, cluster } = context;
  const [type, rolling] = [strategy.at('type'), strategy.at('rollingUpdate')];
  rolling.check(!rolling.exists, 'must be left out for an InPlace upgrade');
  if (provider?.allows?.includes('gated in-place upgrades')) {
    requireFeature(type, 'VSphereInPlaceUpgrade', context);
    const isControlPlane = strategy.path.includes('controlPlaneConfiguration');
    type.check(!isControlPlane || !cluster.at('spec.externalEtcdConfiguration').exists, 'InPlace needs stacked etcd');
  } else if (provider) {
    type.check(!!provider.allows?.includes('in-place upgrades'), `InPlace is not supported on ${provider.name}`);
  }
}

function validateControlPlaneSurge(rolling: Field): void {
  const surge = rolling.at('maxSurge');
  surge.check(surge.number === 0 || surge.number === 1, 'must be 0 or 1');
}

function validateWorkerSurge(rolling: Field): void {
  if (!rolling.require()) return;
  const limits = [rolling.at('maxSurge'), rolling.at('maxUnavailable')];
  for (const limit of limits) limit.requireAtLeast(0);
  rolling.check(!limits.every((limit) => limit.isEmpty), 'maxSurge and maxUnavailable cannot both be 0');
}

export const validateRollouts: Rule = (spec, context) => {
  for (const [index, group] of kubeletGroupsOf(spec).entries()) {
    const strategy = group.at('upgradeRolloutStrategy');
    if (!strategy.exists || !strategy.at('type').requireOneOf(['RollingUpdate', 'InPlace'])) continue;
    if (strategy.at('type').text === 'InPlace') validateInPlace(strategy, context);
    else (index === 0 ? validateControlPlaneSurge : validateWorkerSurge)(strategy.at('rollingUpdate'));
  }
};
