import { FindBot, FindProject, type Agent } from '#contracts';
import type { Context } from '#eventing';
import { clip } from '#platform';
import { LIMITS } from '../cards/limits.js';

export async function speakerOf(agent: Agent, { send }: Context): Promise<string> {
  const name =
    agent.kind === 'bot'
      ? ((await send(new FindBot({ id: agent.botId })))?.name ?? 'Your bot')
      : `${(await send(new FindProject({ id: agent.projectId })))?.name ?? 'project'} ${agent.kind}`;
  return clip(name, LIMITS.speaker);
}
