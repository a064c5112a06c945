import { randomUUID } from 'node:crypto';
import type { ModalView } from '@slack/types';
import { z } from 'zod';
import { DeliverMessage, FindPerson, Id, idFrom, ListBots, Refusal } from '#contracts';
import type { Context } from '#eventing';
import { askedCard, askedModal, askForm } from '../cards/health-forms.js';
import { ASK_ACTIONS, HEALTH_ACTIONS } from '../cards/health.js';
import { aboutIn } from '../config/form-values.js';
import { FieldError, type Controls, type Press, type Submission } from '../controls/controls.js';
import { Outbox } from '../outbox/outbox.js';
import { asBot } from '../routines/run-thread.js';
import { ownPart } from './own.js';

async function offer({ user, value }: Press, context: Context): Promise<ModalView> {
  const [[subject, part], bots] = await Promise.all([
    ownPart(user, value, context),
    context.send(new ListBots({ owner: user })),
  ]);
  if (!bots.length) throw new Refusal('no-bots', 'You have no bot to ask. Make one under Bots, in my Home tab.');
  if (!part.latest) throw new Refusal('not-checked', 'It has no check to ask about. Press Refresh first.');
  return askForm(randomUUID(), bots, subject, part, part.latest);
}

/** Slack lets no app write as a person, so the question is shown under the bot's name, and delivered as theirs. */
async function ask({ user, metadata, values }: Submission, context: Context): Promise<ModalView> {
  const { askId } = aboutIn(z.object({ askId: Id }), metadata);
  const { question } = values;
  if (!question) throw new FieldError('question', 'Say what the bot should do.');
  const bot = (await context.send(new ListBots({ owner: user }))).find(({ id }) => id === values.bot);
  if (!bot) throw new FieldError('bot', 'That bot has been deleted.');
  if (!(await context.send(new FindPerson({ id: user })))?.github) {
    throw new Refusal('sign-in-first', 'Sign in first, in my Home tab.');
  }
  const direct = await asBot({ botId: bot.id, owner: user }, undefined, context);
  const { to, ts } = await context.get(Outbox).postOnce(idFrom('ask', user, askId), direct, [askedCard(question)]);
  const thread = { channel: to.channel, ts };
  await context.send(new DeliverMessage({ thread, ts, direct: true, author: user, text: `${bot.name}: ${question}` }));
  return askedModal(bot.name);
}

export const askControls: Controls = {
  buttons: Object.fromEntries(ASK_ACTIONS.map((action) => [action, offer])),
  forms: { [HEALTH_ACTIONS.ask]: ask },
};
