import { ListProjects, ListSubscriptions, Refusal } from '#contracts';
import { HOW_TO_ADD } from '../cards/projects.js';
import { subscriptionsCard } from '../cards/subscriptions.js';
import type { TypedCommand } from '../commands/typed-command.js';
import { projectNamed } from '../projects/project-words.js';

export const subscriptionsCommand: TypedCommand = {
  word: 'subscriptions',
  needsMention: true,
  argument: { usage: '[PROJECT]', pattern: /^[\w./-]+$/ },
  help: 'Lists the failing CI, issue queries and schedules that make tasks for a project, and lets you change them.',
  async run({ argument, message: { author: by, direct, thread } }, { send }) {
    const own = await send(new ListProjects({ personId: by }));
    if (!own.length) throw new Refusal('unknown-project', `You have no projects. ${HOW_TO_ADD}`);
    const project = projectNamed(argument, own, direct ? undefined : thread.channel);
    if (!direct && project.channel !== thread.channel) {
      throw new Refusal(
        'not-bound',
        `Others read this channel, and ${project.name} is not bound to it. Ask me in a DM.`,
      );
    }
    return subscriptionsCard(project, await send(new ListSubscriptions({ projectId: project.id, by })));
  },
};
