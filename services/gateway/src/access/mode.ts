import { ACCESS_NAMES, DEFAULT_ACCESS, FindAccess, type AccessMode, type Turn } from '#contracts';
import type { Context } from '#eventing';
import { RuntimeEffect, type Gated } from '#worker-protocol';
import type { Tool } from '../tools/tool.js';
import { asks, asksBeforeTool } from './policy.js';

/** Only a bot has a mode of its own. */
export const modeOf = async ({ agent }: Turn, { send }: Context): Promise<AccessMode> =>
  agent.kind === 'bot' ? send(new FindAccess({ botId: agent.botId })) : DEFAULT_ACCESS;

export const gatedIn = (mode: AccessMode, tools: Tool[]): Gated => ({
  effects: RuntimeEffect.options.filter((effect) => asks(mode, effect)),
  tools: tools.filter((one) => one.oneAtATime || asksBeforeTool(mode, one)).map(({ definition }) => definition.name),
  outsideWrites: asks(mode, 'outside-write'),
});

export async function accessInstructions(turn: Turn, context: Context): Promise<string | undefined> {
  const mode = await modeOf(turn, context);
  if (!asks(mode, 'command')) return undefined;
  const what = asks(mode, 'edit') ? 'every shell command, every file change' : 'shell commands that do more than read';
  return (
    `Your access mode is ${ACCESS_NAMES[mode]}, and only your owner can change it, in App Home. They approve ${what} ` +
    'and every other tool call that changes something, each on a card. Just make the call: do not ask first. Make ' +
    'such calls one at a time, and keep them short enough to read. To read and search, use the file tools, which ' +
    'need no approval.'
  );
}
