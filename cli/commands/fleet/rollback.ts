import { amendTarget } from '../../client/amend.ts';
import { connect } from '../../client/connect.ts';
import { clientOptions } from '../../client/options.ts';
import { defineCommand, UsageError } from '../../command.ts';
import { remark } from '../../print.ts';

export const command = defineCommand({
  operands: ['TARGET', '[REVISION]'],
  description:
    'Republishes a revision byte for byte, by default the one before the served one, and pins it until `lading resume`.',
  options: clientOptions,
  examples: ['lading rollback shop-eu', 'lading rollback shop-eu 3'],
  async run([target = '', revision], flags): Promise<number> {
    if (revision !== undefined && !/^\d+$/.test(revision)) {
      throw new UsageError(`REVISION must be a number; \`lading history ${target}\` lists them`);
    }
    const client = connect(flags);
    const body = { revision: revision === undefined ? undefined : Number(revision) };
    const code = await amendTarget(client, flags, () => client.call('rollback', { params: { target }, body }));
    remark(`${target} ignores changes to its inputs until \`lading resume ${target}\``);
    return code;
  },
});
