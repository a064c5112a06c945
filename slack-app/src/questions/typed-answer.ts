import { addresseeOf, idFrom, ListBots, outcomeIdOf, ParkApproval, Refusal, TakeFiles, textOwnerOf } from '#contracts';
import { AddTaskFiles, attachmentListOf, taskOf } from '#contracts';
import type { ApprovalView, ReceivedMessage, SharedFile, Turn } from '#contracts';
import { causedBy, type Context } from '#eventing';
import { answerCard, ownCard, pendingCardsOf } from '../approvals/own-card.js';
import { approvalCardId } from '../approvals/show-approval.js';
import { post } from '../outbox/post.js';
import { typedAnswers } from './read-answers.js';
import { questionsOf } from './stored.js';

/** The owner of the texts that say which card a message answered. They hold nobody's words. */
const NOTES = 'slack';
const ONLY_FILES = '(Answered with files.)';

type Reply = Pick<ReceivedMessage, 'thread' | 'ts' | 'author' | 'direct'>;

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

/** The words without the asker's name in front. Nothing if they open with the name of another of the author's bots. */
async function wordsFor({ agent, requester }: Turn, text: string, { send }: Context): Promise<string | undefined> {
  const named = addresseeOf(text, await send(new ListBots({ owner: requester })));
  if (!named) return text;
  return agent.kind === 'bot' && agent.botId === named.bot.id ? named.rest : undefined;
}

/** Files reach an agent only as a turn begins, so the card parks, and they come with the turn that brings its answer. */
async function attach(
  { id, turn }: ApprovalView,
  message: Reply,
  files: SharedFile[],
  { send }: Context,
): Promise<void> {
  await send(new ParkApproval(id, {}));
  const prompt = `${textOwnerOf(turn.agent)}.${outcomeIdOf(id)}`;
  await send(new TakeFiles({ ...message, files, prompt }));
  const taskId = taskOf(turn);
  if (taskId) await send(new AddTaskFiles(taskId, { lists: [attachmentListOf(prompt).ref] }));
}

/** Takes a reply as the answer to a question that waits in its thread, and says whether it did. */
export async function answerByReply(
  message: Reply,
  { text, files }: { text: string; files?: SharedFile[] },
  context: Context,
): Promise<boolean> {
  const { thread, ts, author } = message;
  if (ts === thread.ts) return false;

  const noteId = idFrom('answers', thread.channel, ts);
  const id = (await context.texts.find(`${NOTES}.${noteId}`)) ?? (await questionAbove(message, context));
  if (!id) return false;
  const card = await ownCard(author, id, context);
  const words = await wordsFor(card.turn, text, context);
  if (words === undefined || !(words || files)) return false;
  // Noted first: if the message is handled again after a crash, its card no longer waits.
  await context.texts.put(NOTES, noteId, id);

  const given = words ? typedAnswers(await questionsOf(card, context), words) : { message: ONLY_FILES };
  try {
    await causedBy({ causationId: noteId, actor: author }, async () => {
      if (files) await attach(card, message, files, context);
      await answerCard(card, { verdict: 'answered', words: JSON.stringify(given) }, context);
    });
  } catch (error) {
    // The card closed first, so this is an ordinary message.
    if (error instanceof Refusal) return false;
    throw error;
  }
  return true;
}
