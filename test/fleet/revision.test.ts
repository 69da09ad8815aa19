import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readRevision } from '../../shared/fleet/records/revision.ts';
import { objectsOfRevision } from '../../shared/fleet/records/revision-objects.ts';
import { writeOutputFile } from '../../shared/kube/output-file.ts';
import { writeManifests } from '../../shared/yaml/write.ts';
import { fuzzing } from '../support/fuzzing.ts';
import { awkwardValue } from '../yaml/arbitraries.ts';
import { configMap, fleet, manifests, targetFile } from './fleet.ts';

it('stores what targets share compressed, and gives every revision back byte for byte', async () => {
  const f = fleet();
  const data = Object.fromEntries(Array.from({ length: 2000 }, (_, i) => [`key-${i}`, `välue number ${i}`]));
  const names = ['a', 'b', 'c', 'd'];
  await f.change({
    ...Object.fromEntries(names.map((name) => [`targets/${name}.yaml`, targetFile(name, { namespace: name })])),
    'bundles/app/1.0.0.yaml': manifests(configMap('first'), configMap('large', data), configMap('last')),
  });

  for (const name of names) {
    const revision = await readRevision(f.pipeline.store, name, f.status(name).history[0].id);
    expect(Buffer.concat(revision.pieces).toString()).toBe(f.output(name));
  }
  const { entries } = await f.pipeline.store.list('revisions/d/');
  expect(entries[0].size).toBeLessThan(f.output('d').length / 2);
});

const objectsIn = (pieces, name = 'app') =>
  objectsOfRevision({ summary: { provenance: { bundle: { name, version: '1.0.0' } } }, pieces });
const outputOf = (objects) => writeOutputFile(objects, { renamedFrom: 'old', deleteHooks: [] });

it.each([
  ['1', writeManifests],
  ['2', outputOf],
])('gives back the objects of a revision of format version %s, whichever it read before', (_, write) => {
  const values = fc.array(awkwardValue, { minLength: 3, maxLength: 3 });
  const pick = fc.nat(2);
  const revisions = fc.array(fc.array(fc.tuple(pick, pick), { maxLength: 3 }), { minLength: 2, maxLength: 5 });
  const agree = fc.property(values, revisions, (pool, picks) => {
    for (const revision of picks) {
      const objects = revision.map(([spec, status]) => ({ kind: 'A', spec: pool[spec], status: pool[status] }));
      expect(objectsIn(write(objects))).toEqual(objects);
    }
  });
  fc.assert(agree, fuzzing(500));
});

it('parses once what the revisions of a bundle share', () => {
  const spec = { versions: Array.from({ length: 20 }, (_, index) => ({ name: `v${index}`, served: true })) };
  const [first, second] = ['a', 'b'].map(
    (name) => objectsIn(outputOf([{ kind: 'A', metadata: { name }, spec }]), 'shared')[0],
  );
  expect(second.spec).toBe(first.spec);
});
