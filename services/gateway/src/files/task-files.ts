import { z } from 'zod';
import { AddTaskFiles, attachmentListOf, attachmentsIn, CopyFiles, FindTask, isFinal, listsInThread } from '#contracts';
import { Refusal, textOwnerOf, type Attachment, type JobAgent, type TaskView, type Turn } from '#contracts';
import type { Context } from '#eventing';
import { safeFileName } from '#worker-protocol';
import { threadOf, type Caller } from '../tools/tool.js';

const MOST_FOR_A_JOB = 50;

async function listsOfMessage({ turn, texts }: Caller): Promise<string[]> {
  const { ref } = attachmentListOf(turn.prompt);
  return (await texts.find(ref)) ? [ref] : [];
}

/** Everything attached in the turn's thread so far. */
export async function listsOfThread({ turn, texts }: Caller): Promise<string[]> {
  const thread = threadOf(turn);
  return thread ? listsInThread(textOwnerOf(turn.agent), thread, texts) : [];
}

/** A coordinator that acts on a task because of a message gives it that message's files. */
export async function passOnFiles({ id, status }: TaskView, caller: Caller): Promise<void> {
  const lists = await listsOfMessage(caller);
  if (lists.length && !isFinal(status)) await caller.send(new AddTaskFiles(id, { lists }));
}

export const fileNames = z
  .array(z.string())
  .max(MOST_FOR_A_JOB)
  .optional()
  .describe(
    'Names of files that your owner attached in this thread, for the engineer and the verifier. ' +
      'Leave it out for those on the message you are answering, or give [] for none.',
  );

function named(name: string, all: Attachment[]): Attachment {
  const wanted = name.split('/').at(-1);
  const found = all.findLast((file) => file.name === name || safeFileName(file.name, []) === wanted);
  if (found) return found;
  const names = JSON.stringify(all.map((file) => file.name));
  throw new Refusal('unknown-file', `No file called ${name} was attached in this thread. Those that were: ${names}.`);
}

/** Earlier files of a bot's thread may be private, so they go to a project only by name. */
export async function filesToHandOver(
  projectId: string,
  names: string[] | undefined,
  caller: Caller,
): Promise<string[]> {
  const all = await attachmentsIn(await (names ? listsOfThread : listsOfMessage)(caller), caller.texts);
  const attachments = names?.map((name) => named(name, all)) ?? all;
  return attachments.length ? [(await caller.send(new CopyFiles({ projectId, attachments }))).list] : [];
}

/** A job's first turn gets the task's files, and a later one those added since. Pinned, since each is fetched by place. */
export async function taskFilesFor(
  { id }: Turn,
  { projectId, taskId, jobId, resumed }: JobAgent,
  { send, texts }: Context,
): Promise<Attachment[]> {
  const task = await send(new FindTask({ id: taskId }));
  if (!task?.files?.length) return [];
  const earlier = resumed ? (task.jobs.find((job) => job.jobId === jobId)?.runIds ?? []) : [];
  const given = await attachmentsIn(
    earlier.filter((runId) => runId !== id).map((runId) => `${projectId}.${runId}-given`),
    texts,
  );
  const keyOf = ({ blob, name }: Attachment): string => blob ?? name;
  const due = new Map((await attachmentsIn(task.files, texts)).slice(-MOST_FOR_A_JOB).map((one) => [keyOf(one), one]));
  for (const file of given) due.delete(keyOf(file));
  return attachmentsIn([await texts.put(projectId, `${id}-given`, JSON.stringify([...due.values()]))], texts);
}
