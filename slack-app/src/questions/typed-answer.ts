import { idFrom, Refusal, type ReceivedMessage } from '#contracts';
import { causedBy, type Context } from '#eventing';
import { answerCard, ownCard, pendingCardsOf } from '../approvals/own-card.js';
import { approvalCardId } from '../approvals/show-approval.js';
import { post } from '../outbox/post.js';
import { typedAnswers } from './read-answers.js';
import { questionsOf } from './stored.js';

/** The owner of the texts that say which card a message answered. They hold nobody's words. */
const NOTES = 'slack';
const WITH_FILES = '(Answered with files, in the message that follows.)';

type Reply = Pick<ReceivedMessage, 'thread' | 'ts' | 'author' | 'hasFiles'>;

/** The author's last question card above the message. What was written before a card came cannot be its answer. */
async function questionAbove({ thread, ts, author }: Reply, context: Context): Promise<string | undefined> {
  const questions = (await pendingCardsOf(author, context)).filter(({ action }) => action.kind === 'question');
  for (const { id } of questions.reverse()) {
    const shown = await context.store.load(post, approvalCardId(id));
    if (shown?.to.channel !== thread.channel || (shown.to.threadTs ?? shown.ts) !== thread.ts) continue;
    // Slack shows a post a moment before it is recorded as posted.
    if (Number(shown.ts ?? Date.parse(shown.at) / 1000) < Number(ts)) return id;
  }
  return undefined;
}

/** Takes a reply as the answer to a question that waits in its thread. Says whether that is all there is to do. */
export async function answerByReply(message: Reply, text: string, context: Context): Promise<boolean> {
  const { thread, ts, author, hasFiles } = message;
  if (ts === thread.ts || !(text || hasFiles)) return false;

  // Noted first: if the message is handled again after a crash, its card no longer waits.
  const noteId = idFrom('answers', thread.channel, ts);
  const id = (await context.texts.find(`${NOTES}.${noteId}`)) ?? (await questionAbove(message, context));
  if (!id) return false;
  await context.texts.put(NOTES, noteId, id);

  const card = await ownCard(author, id, context);
  const given = hasFiles ? { message: WITH_FILES } : typedAnswers(await questionsOf(card, context), text);
  try {
    await causedBy({ causationId: noteId, actor: author }, () =>
      answerCard(card, { verdict: 'answered', words: JSON.stringify(given) }, context),
    );
  } catch (error) {
    // The card closed first, so this is an ordinary message.
    if (error instanceof Refusal) return false;
    throw error;
  }
  return !hasFiles;
}
