import { amendTarget } from '../../client/amend.ts';
import { connect } from '../../client/connect.ts';
import { clientOptions } from '../../client/options.ts';
import { waitOptions } from '../../client/wait.ts';
import { defineCommand } from '../../command.ts';

export const command = defineCommand({
  operands: ['TARGET'],
  description: 'Lets a target that a rollback has pinned follow its inputs again. The guards apply as usual.',
  options: { ...waitOptions, ...clientOptions },
  examples: ['lading resume shop-eu --wait'],
  run([target], flags): Promise<number> {
    const client = connect(flags);
    return amendTarget(client, flags, () => client.call('resume', { params: { target } }));
  },
});
