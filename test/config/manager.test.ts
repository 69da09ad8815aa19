import { expect, test } from 'vitest';
import * as z from 'zod/mini';
import { ConfigManager } from '../../shared/config/manager.ts';
import { readDocuments } from '../../shared/config/read-documents.ts';

const teamKind = {
  group: 'example.com',
  kind: 'Team',
  schema: z.object({
    apiVersion: z.string(),
    kind: z.string(),
    name: z.string(),
    parent: z.optional(z.string()),
    size: z.optional(z.number()),
  }),
  processors: [({ value }, documents) => documents.filter((other) => other.value.name === value.parent)],
  defaulters: [({ value }) => Object.assign(value, { size: value.size ?? 1 })],
  validations: [(document) => document.value.size > 9 && document.fail(['size'], 'is too large')],
};

async function load(kind, ...bodies) {
  const manager = new ConfigManager().register(kind);
  const text = bodies.map((body) => `apiVersion: example.com/v1\nkind: Team\n${body}\n`).join('---\n');
  const documents = await Promise.all(readDocuments('teams.yaml', Buffer.from(text)).map((raw) => manager.decode(raw)));
  return { documents, reached: await manager.complete(documents[0], documents) };
}

test('only what is reached is defaulted and validated, and a cycle ends', async () => {
  const { documents, reached } = await load(teamKind, 'name: a\nparent: b', 'name: b\nparent: a\nsize: 10', 'name: c');
  expect(reached).toEqual(documents.slice(0, 2));
  expect(documents.map(({ value }) => value.size)).toEqual([1, 10, undefined]);
  expect(await documents[1].problems('error')).toEqual([
    { file: 'teams.yaml', line: 10, field: 'size', message: 'is too large' },
  ]);
});

test('no hook sees a value of the wrong type', async () => {
  const { documents } = await load(teamKind, 'name: a\nsize: "10"');
  expect((await documents[0].problems('error')).map(({ message }) => message)).toEqual([
    'must be a number, not a string',
  ]);
});

test('a lenient kind reads names in any case and numbers as typed, and only warns', async () => {
  const {
    documents: [team],
  } = await load({ ...teamKind, lenient: true }, 'Name: 1.20\ncolour: red');
  expect(team.value).toMatchObject({ name: '1.20', colour: 'red' });
  expect(await team.problems('error')).toEqual([]);
  expect((await team.problems('warning')).map(({ message }) => message)).toEqual(['read as "name"', 'unknown field']);
});

test('a kind of the same name in another group is not known', async () => {
  const raw = { value: { apiVersion: 'other.example.com/v1', kind: 'Team' }, origin: { file: 'teams.yaml' } };
  expect(await new ConfigManager().register(teamKind).decode(raw)).toBeUndefined();
});
