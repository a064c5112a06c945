import { FindBot, type Turn } from '#contracts';
import type { Context } from '#eventing';

export async function ownersInstructions({ agent }: Turn, { send, texts }: Context): Promise<string | undefined> {
  const bot = agent.kind === 'bot' ? await send(new FindBot({ id: agent.botId })) : undefined;
  const instructions = bot?.instructions && (await texts.find(bot.instructions));
  return instructions && `Your owner gave you these standing instructions:\n${instructions}`;
}
