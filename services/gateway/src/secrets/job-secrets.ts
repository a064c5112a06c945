import { configOfJob, FindRunningTurn, FindTask, isJob, laneOf, Refusal, ReleaseSecrets, type Turn } from '#contracts';
import type { Context } from '#eventing';
import type { Hello, Start } from '#worker-protocol';
import { Blocked } from '../door/workers/job-setup.js';

const TOO_OLD =
  "The job's computer is too old to mask secrets, so it was given none. An operator must run " +
  '`adjutant computer build` and `adjutant computer update`.';

const aboutGiven = (names: string[]): string =>
  `The project's secrets are in your shell's environment: ${names.join(', ')}. Use them by name. Never print one, and ` +
  'put none in a commit, a pull request or a report: a push or pull request that holds one is refused.';

const aboutMissing = (names: string[]): string =>
  `These secrets of the project have no value, so they are not in your environment: ${names.join(', ')}. Do not make ` +
  'one up or ask for one in a message. If the work needs one, say so in your report: a member sets it under Config.';

async function declaredFor({ agent }: Turn, { send, texts }: Context): Promise<string[]> {
  if (!isJob(agent)) return [];
  const job = (await send(new FindTask({ id: agent.taskId })))?.jobs.find(({ jobId }) => jobId === agent.jobId);
  return job ? [...new Set((await configOfJob(job, texts)).secrets)] : [];
}

/** Adds a job's secrets to its turn's start. It is the last step before sending, so that its checks are fresh. */
export async function withSecrets(start: Start, turn: Turn, worker: Hello, context: Context): Promise<Start> {
  const names = await declaredFor(turn, context);
  if (!isJob(turn.agent) || !names.length) return start;
  const [secrets, running] = await Promise.all([
    context.send(new ReleaseSecrets({ projectId: turn.agent.projectId, by: turn.requester, names })),
    context.send(new FindRunningTurn({ laneId: laneOf(turn) })),
  ]);
  if (running?.turn.id !== turn.id) throw new Refusal('turn-not-running', 'The turn has ended.');
  if (secrets.length && !worker.masksSecrets) throw new Blocked('old-worker', TOO_OLD);
  const given = secrets.map(({ name }) => name);
  const missing = names.filter((name) => !given.includes(name));
  const paragraphs = [
    start.brief.instructions,
    given.length && aboutGiven(given),
    missing.length && aboutMissing(missing),
  ];
  return { ...start, secrets, brief: { ...start.brief, instructions: paragraphs.filter(Boolean).join('\n\n') } };
}
