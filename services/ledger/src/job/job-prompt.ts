import { fenceUntrusted, type Job, type TaskView } from '#contracts';
import type { Texts } from '#eventing';
import { clip } from '#platform';

// Together they fit one stored text, even at three bytes a character.
const MAX_DETAILS = 150_000;
const MAX_PART = 50_000;

const MAX_NOTES_BYTES = 200_000;

/** A note is never cut, since that would leave its fence open. */
function notesWithin(notes: string[], bytes: number): string[] {
  let room = bytes;
  const kept = notes.filter((note) => (room -= Buffer.byteLength(note)) >= 0);
  const left = notes.length - kept.length;
  return left ? [...kept, `${left} more reviews or failures did not fit here. Say so in your last message.`] : kept;
}

/** A job's first message: the task, as the ledger has it. */
export async function jobPrompt(task: TaskView, job: Job, texts: Texts): Promise<string> {
  const details = await Promise.all(task.details.map((detail) => texts.read(detail)));
  const { verdict, pullRequest } = task;
  const feedback = (task.feedback ?? []).filter(({ jobId }) => jobId === job.jobId);
  const notes = await Promise.all(feedback.map(({ note }) => texts.read(note)));
  const sections = [
    `Task #${task.number}: ${task.title}`,
    clip(details.join('\n\nAdded later:\n'), MAX_DETAILS),
    task.acceptance && `It is done when: ${task.acceptance}`,
    job.instructions && `From the coordinator: ${clip(await texts.read(job.instructions), MAX_PART)}`,
    pullRequest && `Its pull request is ${pullRequest.url}.`,
    ...notesWithin(notes, MAX_NOTES_BYTES),
    job.sha && `Check commit ${job.sha}, and report your verdict.`,
    // A verifier is told nothing of earlier verdicts, so that its eyes stay fresh.
    job.kind === 'engineer' &&
      verdict?.result === 'issues' &&
      fenceUntrusted(
        "the last verifier's findings",
        `${verdict.summary}\n\n${verdict.report ? clip(await texts.read(verdict.report), MAX_PART) : ''}`.trim(),
      ),
  ];
  return sections.filter(Boolean).join('\n\n');
}
