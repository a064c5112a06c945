import { FindPerson, pageOf, Refusal, type ApprovalView, type ScreenWait, type TakeOver } from '#contracts';
import type { Context } from '#eventing';
import type { Card } from '../cards/blocks.js';
import { screenWaitCard, TAKE_OVER_ACTIONS, takeOverCard, type Asked } from '../cards/take-over.js';
import type { Controls, Press } from '../controls/controls.js';
import { speakerOf } from '../replies/speaker.js';
import { answerCard, ownCard } from './own-card.js';

export const askedOn = async ({ turn }: ApprovalView, { reason }: TakeOver, context: Context): Promise<Asked> => ({
  asker: await speakerOf(turn.agent, context),
  reason: await context.texts.read(reason),
  page: pageOf(turn),
});

export async function screenCard(card: ApprovalView, action: TakeOver | ScreenWait, context: Context): Promise<Card> {
  if (action.kind === 'take-over') return takeOverCard(card, await askedOn(card, action, context));
  // By name, since a mention would ping them for what they are doing themselves.
  const driver = (await context.send(new FindPerson({ id: action.driver.personId })))?.name ?? 'Someone';
  return screenWaitCard(card, { asker: await speakerOf(card.turn.agent, context), driver });
}

const answering =
  (verdict: 'answered' | 'denied') =>
  async ({ user, value }: Press, context: Context): Promise<void> => {
    const card = await ownCard(user, value, context);
    if (card.action.kind !== 'take-over') throw new Refusal('not-a-take-over', 'This card asks for no take-over.');
    await answerCard(card, { verdict }, context);
  };

export const takeOverControls: Controls = {
  buttons: { [TAKE_OVER_ACTIONS.done]: answering('answered'), [TAKE_OVER_ACTIONS.decline]: answering('denied') },
};
