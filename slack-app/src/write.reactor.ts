import { QueueEvent, SlotsEvent, TaskEvent } from '#contracts';
import { onEvery, reactor, type Context, type Recorded } from '#eventing';
import { remind, showEndOfGrant } from './approvals/follow-ups.js';
import { showApproval, showPause } from './approvals/show-approval.js';
import { tellOfStop } from './commands/tell-of-stop.js';
import { tellOfFailedUpload, uploadFile } from './files/upload.reactions.js';
import { jobNews } from './jobs/job-news.js';
import { LiveLines } from './replies/live-lines.js';
import { Replies } from './replies/replies.js';
import { TaskCards } from './tasks/task-cards.js';
import { showCostAndPause, showQueue, tellOfPause } from './usage/waits.js';

const updateApproval = ({ streamId }: Recorded, context: Context): Promise<void> => showApproval(streamId, context);

/** One reactor, so one process: a reply, an approval and the task itself may each be first to need the task's card. */
export const writeToSlack = reactor('write-to-slack', {
  'lane.turn-started': ({ data: { turn } }, { get }) => get(Replies).follow(turn),
  'lane.turn-ended': async ({ data: { turn, outcome } }, context) => {
    await context.get(LiveLines).giveWay(turn, () => context.get(Replies).finish(turn, outcome));
    await showCostAndPause(turn, outcome, context);
  },
  'stop.ordered': tellOfStop,
  'lane.turn-paused': ({ data: { turn, cap } }, context) => tellOfPause(turn, cap, context),
  ...onEvery(SlotsEvent, showQueue),

  ...onEvery(TaskEvent, ({ streamId }, { get }: Context) => get(TaskCards).update(streamId)),
  ...jobNews,
  'task.status-changed': ({ id, streamId, data }, { get }) => get(TaskCards).announce(streamId, data.status, id),
  'task.project-deleted': ({ id, streamId, data }, { get }) =>
    data.cutShort ? get(TaskCards).announce(streamId, 'abandoned', id) : get(TaskCards).update(streamId),

  'task.reassigned': ({ id, streamId, data }, { get }) =>
    data.offered ? get(TaskCards).update(streamId) : get(TaskCards).announceNewRequester(streamId, id),
  ...onEvery(QueueEvent, ({ streamId, data }, { get }: Context) =>
    get(TaskCards).showQueue(streamId, 'taskId' in data ? data.taskId : undefined),
  ),

  'upload.wanted': uploadFile,
  'upload.failed': tellOfFailedUpload,

  'payer.chosen': ({ data: { job } }, { get }) => job && get(TaskCards).update(job.taskId),

  'approval.requested': updateApproval,
  'approval.answered': updateApproval,
  'approval.expired': updateApproval,
  'approval.withdrawn': updateApproval,
  'approval.deferred': ({ streamId }, context) => showPause(streamId, context),
  'approval.released': ({ streamId }, context) => showPause(streamId, context),
  'approval.settled': updateApproval,
  'approval.reminded': ({ streamId }, context) => remind(streamId, context),
  'approval.grant-ended': ({ streamId }, context) => showEndOfGrant(streamId, context),
});
