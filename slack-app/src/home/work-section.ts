import type { KnownBlock } from '@slack/types';
import { ListPendingApprovals, ListProjects, ListTasks } from '#contracts';
import type { Context } from '#eventing';
import { approvalCardId } from '../approvals/show-approval.js';
import { HOME_TASKS, homeBlocks } from '../cards/home.js';
import { Outbox } from '../outbox/outbox.js';
import { Slack } from '../slack/slack.js';
import { taskCardId } from '../tasks/task-cards.js';

async function linkTo(postId: string, { get }: Context): Promise<string | undefined> {
  const posted = await get(Outbox).find(postId);
  if (!posted) return undefined;
  const address = { channel: posted.to.channel, message_ts: posted.ts };
  return (await get(Slack).ifAllowed(({ chat }) => chat.getPermalink(address)))?.permalink;
}

export async function workSection(user: string, context: Context): Promise<KnownBlock[]> {
  const [pending, requested, projects] = await Promise.all([
    context.send(new ListPendingApprovals({ approver: user })),
    context.send(new ListTasks({ requester: user })),
    context.send(new ListProjects({ personId: user })),
  ]);
  const approvals = await Promise.all(
    pending.map(async ({ id, action }) => ({ action, link: await linkTo(approvalCardId(id), context) })),
  );
  const visible = requested.filter(({ projectId }) => projects.some(({ id }) => id === projectId));
  const tasks = await Promise.all(
    visible.slice(0, HOME_TASKS).map(async (task) => ({
      ...task,
      project: projects.find(({ id }) => id === task.projectId)?.name,
      link: await linkTo(taskCardId(task), context),
    })),
  );
  return homeBlocks(approvals, tasks);
}
