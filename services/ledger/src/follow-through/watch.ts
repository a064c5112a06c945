import { randomUUID } from 'node:crypto';
import { idFrom, isFinal, ObserveReadiness, ReadCheckLog, ReadChecks, Refusal } from '#contracts';
import type { Check, Look, Readiness, TaskView } from '#contracts';
import type { Context } from '#eventing';
import { clip, Settings } from '#platform';
import { loadTask, readOpenPullRequest, readPullRequest, unread } from '../task/load-task.js';
import { task } from '../task/task.js';
import { knowsFeedback } from './feedback.js';
import { isOvertaken } from './follow-through-rules.js';
import { checkNote, conflictNote } from './notes.js';
import { readinessFrom } from './readiness-from.js';

const ATTEMPTS = 3;
/** One fault often fails a whole matrix of jobs. */
const LOGS_A_HEAD = 5;

type Reason = ObserveReadiness['data']['reasons'][number];

/** Only those that the task has not had, so that no log is read twice. */
async function reasonsFor(view: TaskView, now: Readiness, checks: Check[], context: Context): Promise<Reason[]> {
  const { id, projectId, repo, feedback = [] } = view;
  const { sha } = now;
  const reason = async (key: string, cause: Reason['cause'], note: string): Promise<Reason> => ({
    key,
    cause,
    note: await context.texts.put(projectId, idFrom(id, key), note),
  });
  const failed = new Map(
    checks.filter(({ state }) => state === 'failed').map((check) => [idFrom(sha, check.kind, check.name), check]),
  );
  const room = LOGS_A_HEAD - feedback.filter((item) => item.cause === 'check' && item.sha === sha).length;
  const reasons: Reason[] = [];
  for (const [key, check] of [...failed].filter(([key]) => !knowsFeedback(view, key)).slice(0, Math.max(room, 0))) {
    const log = await context.send(new ReadCheckLog({ repo, sha, check })).catch(unread(view));
    reasons.push(await reason(key, 'check', checkNote(sha, clip(check.name, 300), log)));
  }
  const key = idFrom(sha, 'conflict');
  if (now.merge === 'conflict' && !knowsFeedback(view, key)) {
    reasons.push(await reason(key, 'conflict', conflictNote(sha, now.base)));
  }
  return reasons;
}

/** Reads the head, its checks and whether it merges, and has the task act on them. */
export async function lookAtReadiness(
  taskId: string,
  context: Context,
  options: { unattended?: boolean } = {},
): Promise<Look & { at: string }> {
  const { noChecksSeconds, checksSeconds: patienceSeconds } = context.get(Settings);
  for (let attempt = 1; ; attempt++) {
    const view = await loadTask(taskId, context);
    const { look, pull } = await readPullRequest(view, context, options);
    const { sha, landingsBegun } = look;
    const found = await context.send(new ReadChecks({ repo: view.repo, sha })).catch(unread(view));
    const at = new Date().toISOString();
    const readiness = readinessFrom({ ...found, sha, pull, at }, view.readiness, noChecksSeconds);
    const sight = {
      ...{ readiness, at, patienceSeconds },
      reasons: await reasonsFor(view, readiness, found.checks, context),
      before: { number: pull.number, landingsBegun, readings: view.readings ?? 0 },
    };

    const { events } = await context.store.run(task, new ObserveReadiness(taskId, sight, randomUUID()));
    if (events.length || !isOvertaken(await loadTask(taskId, context), sight)) return { ...look, at };
    if (attempt === ATTEMPTS) {
      throw new Refusal('head-unknown', `The pull request of task #${view.number} moved while it was read. Try again.`);
    }
  }
}

/** Only a look ends a wait, so one that keeps failing must still come to a question. */
async function keepWaiting(view: TaskView, context: Context): Promise<void> {
  const { id, awaiting, readiness, pullRequest, landingsBegun, readings = 0 } = view;
  if (!awaiting || !readiness || !pullRequest) return;
  const sight = {
    ...{ readiness, reasons: [], unread: true, at: new Date().toISOString() },
    patienceSeconds: context.get(Settings).checksSeconds,
    before: { number: pullRequest.number, landingsBegun, readings },
  };
  await context.store.run(task, new ObserveReadiness(id, sight, randomUUID()));
}

export async function watchPullRequest(taskId: string, context: Context): Promise<void> {
  const view = await loadTask(taskId, context);
  if (!view.pullRequest || isFinal(view.status) || view.deletedProject) return;
  // A landing may stay open for as long as repo writing is paused, and a merge must not wait for it.
  const looking = view.openLandings.length
    ? readOpenPullRequest(view, view.pullRequest.number, context)
    : lookAtReadiness(taskId, context, { unattended: true });
  await looking.catch(async (error: unknown) => {
    await keepWaiting(view, context);
    if (!(error instanceof Refusal && ['pull-request-closed', 'landing-open'].includes(error.code))) throw error;
  });
}
