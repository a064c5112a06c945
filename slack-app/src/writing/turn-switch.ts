import { ALL_REPOS, PauseWriting, ReadWriting, Refusal, ResumeWriting } from '#contracts';
import { onlyAdminsMay, switchAnswer } from '../cards/writing.js';
import type { TypedCommand } from '../commands/typed-command.js';
import { profileOf } from '../people/people.js';

const turnSwitch = (word: 'pause' | 'resume', help: string): TypedCommand => ({
  word,
  help,
  needsMention: true,
  async run({ id, message: { author } }, context) {
    const { send } = context;
    if (!(await profileOf(author, context)).isAdmin) throw new Refusal('not-an-admin', onlyAdminsMay(word));
    const Order = word === 'pause' ? PauseWriting : ResumeWriting;
    const { events } = await send(new Order(ALL_REPOS, { by: author, at: new Date().toISOString() }, id));
    return [switchAnswer(await send(new ReadWriting({})), events.length > 0)];
  },
});

export const pause = turnSwitch('pause', 'For Slack admins: holds every push and pull request.');
export const resume = turnSwitch('resume', 'For Slack admins: lets them through again.');
