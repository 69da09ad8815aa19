import pMap from 'p-map';
import { allPages } from '../../client/client.ts';
import { connect } from '../../client/connect.ts';
import { clientOptions, requireOneChoice, selectorOption } from '../../client/options.ts';
import { CONCURRENT_CALLS } from '../../client/wait.ts';
import { defineCommand } from '../../command.ts';
import { counted, printJson } from '../../print.ts';

export const command = defineCommand({
  operands: ['[TARGET...]'],
  description:
    'Queues targets as the sweep does, by default all of them. Whatever is stale, missing or edited is repaired, and\nwhat is current is not written again.',
  options: {
    ...selectorOption,
    all: { type: 'boolean', help: 'Every target (the default)' },
    force: { type: 'boolean', help: 'Render even where no input has changed, as naming a target does' },
    ...clientOptions,
  },
  examples: ['lading rerender', 'lading rerender shop-eu', 'lading rerender -l env=prod --force'],
  async run(named, { selector, force, ...flags }): Promise<number> {
    const all = flags.all || (named.length === 0 && selector === undefined);
    requireOneChoice({ selector, all }, named, 'TARGET, --selector or --all');
    const client = connect(flags);
    const queueSelected = (): Promise<string[]> =>
      allPages(async (cursor) => {
        const { targets = [], next } = await client.call('rerenderMany', { body: { selector, force, cursor } });
        return { items: targets, next };
      });
    await pMap(named, (target) => client.call('rerender', { params: { target } }), { concurrency: CONCURRENT_CALLS });
    const targets = named.length > 0 ? named : await queueSelected();
    if (flags.json) printJson(all ? { all } : { targets });
    else process.stdout.write(`Queued ${all ? 'every target' : counted(targets.length, 'target')}\n`);
    return 0;
  },
});
