import { HaltTask, isClosed, STAGE_LABELS, type TaskView } from '#contracts';
import type { Context } from '#eventing';
import { GitHubApi } from '../api/github-api.js';
import type { Asker } from './asker.js';
import { helpText, type Command } from './commands.js';
import { readStatus } from './read-status.js';

/** Gives the reply. `task` is the latest of that issue. No model is asked, so these work when none does. */
export async function runCommand(
  command: Command,
  { task, asker }: { task?: TaskView; asker: Asker },
  context: Context,
): Promise<string> {
  const slug = await context.get(GitHubApi).slug();
  if (command === 'help') return helpText(slug);
  if (!task) return `There is no task here. To start one, mention \`@${slug}\` with a request.`;
  if (command === 'status') return readStatus(task, context);
  if (isClosed(task.status)) {
    return `There is nothing to stop: task ${task.number} is ${STAGE_LABELS[task.stage].toLowerCase()}.`;
  }
  await context.send(new HaltTask(task.id, { by: asker.personId }));
  return (
    `Task ${task.number} is stopped, and its approvals that were waiting are withdrawn. Its work so far is kept. ` +
    `Mention \`@${slug}\` to carry it on, or to have it abandoned.`
  );
}
