import { FindApproval, idFrom, Refusal, textOwnerOf, UseGrant, type Call, type Turn } from '#contracts';
import type { Context } from '#eventing';
import { revealed } from '#platform';
import type { Permission, ToolResult } from '#worker-protocol';
import { HELD, hold } from '../cards/hold.js';
import { titleOfUse } from '../connections/card-title.js';
import type { Caller, Tool } from '../tools/tool.js';
import { modeOf } from './mode.js';
import { asks, asksBeforeTool } from './policy.js';
import { wishOfRuntime, wishOfTool, type Wish } from './wish.js';

/** About ten messages. */
const MAX_SHOWN = 80_000;

/** Answers the runtime, which is about to run one of its own tools. */
export async function answerPermission(turn: Turn, asked: Permission, context: Context): Promise<ToolResult> {
  try {
    if (asks(await modeOf(turn, context), asked.effect)) {
      const wish = wishOfRuntime(asked);
      const title = (await titleOfUse(turn, asked.connections, context)) ?? wish.title;
      await permit({ ...wish, title }, { ...context, turn, callId: idFrom(turn.id, asked.callId) });
    }
    return { ok: true, text: '' };
  } catch (error) {
    if (error instanceof Refusal) return { ok: false, text: error.message };
    throw error;
  }
}

/** Returns once the tool may run. Otherwise it refuses, in words for the agent. */
export async function permitTool(tool: Tool, input: unknown, caller: Caller): Promise<void> {
  // What the strictest mode lets by needs no look-up.
  if (!asksBeforeTool('supervised', tool) || !asksBeforeTool(await modeOf(caller.turn, caller), tool)) return;
  // Nobody is asked to approve arguments that the tool would turn down.
  tool.parse(input);
  await permit(wishOfTool(tool.definition.name, input ?? {}), caller);
}

/** Gives the id of the card that allows it, or refuses. */
export async function permit({ detail, repeat, ...wish }: Wish, caller: Caller): Promise<string> {
  const since = Date.now();
  const { turn, callId, texts } = caller;
  if (turn.grant && (await useGrant(wish.digest, caller))) return turn.grant;

  const { length } = revealed(detail);
  if (length > MAX_SHOWN) {
    const size = `It takes ${length} characters to show, and the limit is ${MAX_SHOWN}.`;
    throw new Refusal('too-long', `This did not run: it is too long to be approved. ${size} Do it in smaller steps.`);
  }
  // A call that is sent again finds its card. The same words in another call get another.
  const id = idFrom('call-card', callId, wish.digest);
  const keep = (name: string, text: string): Promise<string> =>
    texts.put(textOwnerOf(turn.agent), `${name}-${id}`, text);
  const action: Call = {
    kind: 'call',
    ...wish,
    detail: await keep('detail', detail),
    repeat: await keep('repeat', repeat),
  };
  const card = await hold({ id, turn, action, since }, caller);
  if (!card) throw new Refusal('held', `This has not run. It is ${HELD}`);
  if (card.status !== 'granted') throw new Refusal('not-granted', card.outcome ?? 'This was not approved.');
  return id;
}

/** Only the turn that brings the approval holds it, so it lapses when that turn ends. */
async function useGrant(digest: string, { turn, callId, send }: Caller): Promise<boolean> {
  const card = turn.grant ? await send(new FindApproval({ id: turn.grant })) : undefined;
  if (card?.status !== 'granted' || card.action.kind !== 'call' || card.action.digest !== digest) return false;
  try {
    await send(new UseGrant(card.id, { callId }, callId));
    return true;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}
