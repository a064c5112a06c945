import { LinkPullRequest, type PullRequest } from '#contracts';
import type { Context } from '#eventing';

export async function linkToTask(
  taskId: string | undefined,
  { number, url, sha }: PullRequest,
  { send }: Context,
): Promise<void> {
  if (taskId) await send(new LinkPullRequest(taskId, { number, url, sha }));
}
