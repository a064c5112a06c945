import {
  configOfJob,
  FindTask,
  isJob,
  MAX_SETUP_LOG,
  RaiseStack,
  Refusal,
  type SetupStep,
  type Turn,
} from '#contracts';
import { SetupSteps, type Context } from '#eventing';
import type { SetupReport } from '#worker-protocol';
import { footingOf } from '../../bases/footing.js';
import { stepsForHome } from '../../prepared/prepared-home.js';
import { TurnKeys } from '../turn-keys.js';

/** The job cannot run as its project is set up, which is for a person to mend. */
export class Blocked extends Refusal {}

/** Lists a job's set-up steps, and waits for its stack for as long as the turn `isWanted`. */
export async function prepareJob(turn: Turn, isWanted: () => boolean, context: Context): Promise<void> {
  const { send, get, texts } = context;
  const { agent } = turn;
  if (!isJob(agent)) return;
  const task = await send(new FindTask({ id: agent.taskId }));
  const job = task?.jobs.find(({ jobId }) => jobId === agent.jobId);
  if (!task || !job) return;
  const steps = get(SetupSteps);
  const footing = await footingOf(task, job, context);
  const planned = agent.resumed
    ? []
    : await stepsForHome(turn.id, { task, job, config: await configOfJob(job, texts), footing }, context);
  for (const [place, step] of planned.entries()) {
    const listed = await steps.find(turn, 'worker', place);
    if (listed && (listed.state !== 'waiting' || listed.command === step.command)) continue;
    await steps.put(turn, place, { ...step, source: 'worker', state: 'waiting', log: '' });
  }
  // A job with no stack may find an earlier job's on its computer.
  if (!task.jobs.some(({ stack }) => stack)) return;
  const raise = new RaiseStack({ turn, stack: job.stack, key: await get(TurnKeys).issue(turn) });
  try {
    while (isWanted()) if ((await send(raise)).ready) return;
  } catch (error) {
    throw error instanceof Refusal ? new Blocked(error.code, `The job's stack cannot start. ${error.message}`) : error;
  }
}

/** A worker can only fill in a step that it was given, and not once that has ended. */
export async function storeSetup(turn: Turn, report: SetupReport, steps: SetupSteps): Promise<void> {
  const { place, startedAt, endedAt, problem, output } = report;
  const before = isJob(turn.agent) ? await steps.find(turn, 'worker', place) : undefined;
  if (!before || before.endedAt) return;
  const ended = problem ? 'failed' : 'passed';
  const state: SetupStep['state'] = endedAt ? ended : 'running';
  const step = { ...before, state, startedAt, endedAt, problem, log: output.slice(-MAX_SETUP_LOG) };
  await steps.put(turn, place, step, { logOnly: state === before.state });
}
