import { FindBot, FindDeletedProject, FindProject, type Agent } from '#contracts';
import type { Context } from '#eventing';
import { clip } from '#platform';
import { LIMITS } from '../cards/limits.js';

/** The name and face that an agent posts under, to spread into a `Destination`. */
export async function voiceOf(agent: Agent, { send }: Context): Promise<{ speaker: string; face?: string }> {
  if (agent.kind === 'bot') {
    const bot = await send(new FindBot({ id: agent.botId }));
    return { speaker: clip(bot?.name ?? 'Your bot', LIMITS.speaker), face: bot?.face };
  }
  const project =
    (await send(new FindProject({ id: agent.projectId }))) ??
    (await send(new FindDeletedProject({ id: agent.projectId })));
  return { speaker: clip(`${project?.name ?? 'project'} ${agent.kind}`, LIMITS.speaker) };
}

export const speakerOf = async (agent: Agent, context: Context): Promise<string> =>
  (await voiceOf(agent, context)).speaker;
