import { isMap } from '../kube/json.ts';
import { hookEventsOf, withMarks } from '../kube/marks.ts';
import { groupKindOf, type KubeObject } from '../kube/object.ts';
import { type Member, mapObjects } from './member.ts';

/** Flux would create a Job again, at every interval, once its time to live has removed it. */
function withoutTimeToLive(job: KubeObject): KubeObject {
  if (!isMap(job.spec) || job.spec.ttlSecondsAfterFinished === undefined) return job;
  const { ttlSecondsAfterFinished: _dropped, ...spec } = job.spec;
  return { ...job, spec };
}

/** Makes a hook Job or Pod run once for each change. Neither can be edited, so Flux is told to replace them. */
export const flux: Member<unknown> = (objects) =>
  mapObjects(objects, (object) => {
    if (hookEventsOf(object).length === 0 || !['Job.batch', 'Pod'].includes(groupKindOf(object))) return object;
    return withMarks(withoutTimeToLive(object), 'annotations', { 'kustomize.toolkit.fluxcd.io/force': 'enabled' });
  });
