import { FindTask, isClosed, isFinal, ListHandoffs, ReadPullRequest } from '#contracts';
import type { ReceivedComment, TaskView } from '#contracts';
import type { Context } from '#eventing';
import type { Asker } from './asker.js';

/** Done is not the end of a task while its pull request is open. */
export const takesMentions = ({ status, pullRequest }: TaskView): boolean =>
  pullRequest ? !isFinal(status) : !isClosed(status);

async function ownerOfPullRequest({ repo, issue }: ReceivedComment, { send }: Context): Promise<TaskView[]> {
  const { head } = await send(new ReadPullRequest({ repo, number: issue }));
  const task = await send(new FindTask({ repo, branch: head }));
  // A fork's branch can have any name.
  return task?.pullRequest?.number === issue ? [task] : [];
}

/** The task that a mention is about: one that still takes mentions, else the latest. */
export async function taskHere(
  comment: ReceivedComment,
  asker: Asker,
  context: Context,
): Promise<TaskView | undefined> {
  const { repo, issue, onPullRequest } = comment;
  const tasks = [
    ...(await context.send(new ListHandoffs({ repo, issue }))).map(({ task }) => task),
    ...(onPullRequest ? await ownerOfPullRequest(comment, context) : []),
  ].filter(({ projectId }) => asker.projectIds.includes(projectId));
  return tasks.find(takesMentions) ?? tasks[0];
}
