import { FindApproval, FindTask, ListBotPulls, ReadPullReceipt, ReadPullRequest, RecordReceipt } from '#contracts';
import { taskOf, tasksTouchedBy, WantReceipt, writesToRepo } from '#contracts';
import { handlersFor, reactor, type Context, type Recorded } from '#eventing';
import { logger } from '#platform';
import { isFinal } from '../api/failures.js';
import { GitHubApi } from '../api/github-api.js';
import { keepComment } from '../issue/own-comments.js';
import { receiptText } from './receipt-text.js';
import { receipt, receiptIdOf } from './receipt.js';

const log = logger('github');

async function ofTask(taskId: string, { send }: Context): Promise<WantReceipt[]> {
  const task = await send(new FindTask({ id: taskId }));
  if (!task?.pullRequest) return [];
  const pull = { repo: task.repo, number: task.pullRequest.number };
  return [new WantReceipt(receiptIdOf(pull), { ...pull, source: { taskId } })];
}

const ofBotTurn = async (turnId: string, { send }: Context): Promise<WantReceipt[]> =>
  (await send(new ListBotPulls({ turnId }))).map(
    ({ cardId, ...pull }) => new WantReceipt(receiptIdOf(pull), { ...pull, source: { cardId } }),
  );

const afterTaskEvent = ({ streamId }: Recorded, context: Context): Promise<WantReceipt[]> => ofTask(streamId, context);

async function afterCard({ streamId: id }: Recorded, context: Context): Promise<WantReceipt[]> {
  const card = await context.send(new FindApproval({ id }));
  if (!card || !writesToRepo(card.action)) return [];
  const ofTasks = await Promise.all(tasksTouchedBy(card.action).map((taskId) => ofTask(taskId, context)));
  return [...ofTasks.flat(), ...(card.turn.agent.kind === 'bot' ? await ofBotTurn(card.turn.id, context) : [])];
}

const refreshReceipts = reactor('refresh-receipts', {
  'task.pull-request-linked': afterTaskEvent,
  'task.landing-ended': afterTaskEvent,
  'task.head-moved': afterTaskEvent,
  'task.verdict-reported': afterTaskEvent,
  'task.status-changed': afterTaskEvent,
  'task.reassigned': afterTaskEvent,
  'task.taken-over': afterTaskEvent,
  'approval.settled': afterCard,
  'approval.answered': (event, context) => (event.data.verdict === 'denied' ? afterCard(event, context) : []),

  // Usage follows each turn, not each model call, since GitHub limits how often an app may write.
  'lane.turn-ended': ({ data: { turn } }, context) => {
    const taskId = taskOf(turn);
    if (taskId) return ofTask(taskId, context);
    return turn.agent.kind === 'bot' ? ofBotTurn(turn.id, context) : [];
  },
});

/** It is read as it is posted, so a late event never brings back an old one and a burst makes one edit. */
async function post({ streamId, data }: Recorded<'receipt.wanted'>, context: Context): Promise<RecordReceipt[]> {
  const { repo, number, source } = data;
  const found = await context.send(new ReadPullReceipt(source));
  if (found?.number !== number) return [];
  const recorded = (await context.store.load(receipt, streamId))?.commentId;
  // Nothing tells the log that a bot's pull request has closed, and later pushes to its branch are no part of it.
  if (recorded && 'cardId' in source && (await context.send(new ReadPullRequest(data))).state !== 'open') return [];
  const comment = { repo, issue: number, key: 'receipt', text: receiptText(found.receipt), commentId: recorded };
  return [new RecordReceipt(streamId, { commentId: await keepComment(context.get(GitHubApi), comment) })];
}

const postReceipts = reactor('post-receipts', {
  'receipt.wanted': (event, context) =>
    post(event, context).catch((error: unknown) => {
      // A locked pull request takes no comment, however often it is asked.
      if (!isFinal(error)) throw error;
      log.warn({ repo: event.data.repo, number: event.data.number }, `A receipt was not posted. ${error.message}`);
      return [];
    }),
});

export const receiptProviders = [...handlersFor(receipt, [WantReceipt, RecordReceipt]), refreshReceipts, postReceipts];
