import { amendTarget } from '../../client/amend.ts';
import { connect } from '../../client/connect.ts';
import { clientOptions, confirm, yesOption } from '../../client/options.ts';
import { waitOptions } from '../../client/wait.ts';
import { defineCommand } from '../../command.ts';

export const command = defineCommand({
  operands: ['TARGET'],
  description:
    "Draws all of a target's generated passwords, keys and certificates afresh. Whatever has stored the old ones,\nsuch as a database, is not told.",
  options: { ...yesOption, ...waitOptions, ...clientOptions },
  examples: ['lading rotate shop-eu --wait'],
  async run([target], flags): Promise<number> {
    const client = connect(flags);
    await confirm(`Replace every generated password and key of ${target}?`, flags);
    return amendTarget(client, flags, () => client.call('rotate', { params: { target } }));
  },
});
