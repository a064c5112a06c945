import { fenceUntrusted, type Job, type TaskView } from '#contracts';
import type { Texts } from '#eventing';
import { clip } from '#platform';

// Together they fit one stored text, even at three bytes a character.
const MAX_DETAILS = 150_000;
const MAX_PART = 50_000;

/** A job's first message: the task, as the ledger has it. */
export async function jobPrompt(task: TaskView, job: Job, texts: Texts): Promise<string> {
  const details = await Promise.all(task.details.map((detail) => texts.read(detail)));
  const { verdict, pullRequest } = task;
  const sections = [
    `Task #${task.number}: ${task.title}`,
    clip(details.join('\n\nAdded later:\n'), MAX_DETAILS),
    task.acceptance && `It is done when: ${task.acceptance}`,
    job.instructions && `From the coordinator: ${clip(await texts.read(job.instructions), MAX_PART)}`,
    pullRequest && `Its pull request is ${pullRequest.url}.`,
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
