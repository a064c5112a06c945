import { ListProjects, Refusal, type ProjectView } from '#contracts';
import type { Context } from '#eventing';
import { HOW_TO_ADD } from '../cards/projects.js';
import { projectNamed } from '../projects/project-words.js';
import type { CommandWords, Invocation } from './typed-command.js';

export const LISTING: CommandWords['argument'] = {
  usage: '[all] [PROJECT]',
  pattern: /^(?:all\s+[\w./-]+|[\w./-]+(?:\s+all)?)$/i,
};

/** What a command that lists was asked for. Without a `project`, it is about each of the author's `own`. */
export async function listingOf(
  { argument, message: { author, direct, thread } }: Invocation,
  { send }: Context,
): Promise<{ own: ProjectView[]; project?: ProjectView; all: boolean }> {
  const words = argument.split(/\s+/).filter(Boolean);
  const name = words.find((word) => word.toLowerCase() !== 'all');
  const own = await send(new ListProjects({ personId: author }));
  if (!own.length) throw new Refusal('unknown-project', `You have no projects. ${HOW_TO_ADD}`);
  const here = direct ? undefined : own.find(({ channel }) => channel === thread.channel);
  const project = name ? projectNamed(name, own, undefined) : here;
  if (!direct && (!here || project !== here)) {
    throw new Refusal(
      'not-bound',
      'Others read this channel, so I list only its own project here, for its members. Ask me in a DM.',
    );
  }
  return { own, project, all: words.some((word) => word.toLowerCase() === 'all') };
}
