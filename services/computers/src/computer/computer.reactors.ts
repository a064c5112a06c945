import { ComputerEvent, FindTask, isClosed } from '#contracts';
import { onEvery, reactor, timer, type Context } from '#eventing';
import { Settings } from '#platform';
import { dismissalsOfJob, dismissalsOfTask } from './dismissals.js';
import { Lookout } from './lookout.js';
import { Operator } from './operator.js';
import { release, use } from './use.js';

export const useComputersForTurns = reactor('use-computers-for-turns', {
  'lane.turn-started': ({ data: { turn } }) => [use(turn)],
  'lane.turn-ended': (ended, { get }) => [release(ended, get(Settings).idleSeconds)],
});

export const dismissComputersOfJobs = reactor('dismiss-computers-of-jobs', {
  'task.job-ended': async ({ streamId: id, data: { jobId } }, { send }) => {
    const task = await send(new FindTask({ id }));
    return task && dismissalsOfJob(task, jobId);
  },
  'task.status-changed': async ({ streamId: id, data: { status } }, { send }) => {
    const task = isClosed(status) ? await send(new FindTask({ id })) : undefined;
    return task && dismissalsOfTask(task);
  },
});

export const carryOutComputerChanges = reactor(
  'carry-out-computer-changes',
  onEvery(ComputerEvent, ({ streamId }, { get }: Context) => get(Operator).advance(streamId)),
);

export const watchComputers = timer('watch-computers', 500, (now, { get }) => get(Lookout).deadAndIdle(now));
export const reconcileComputers = timer('reconcile-computers', 60_000, (_now, { get }) => get(Lookout).unrecorded());
