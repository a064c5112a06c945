import { DescribeStack, FindTask, isJob, type Turn } from '#contracts';
import type { Context } from '#eventing';

export async function aboutStack({ agent }: Turn, { send }: Context): Promise<string | undefined> {
  if (!isJob(agent)) return undefined;
  const task = await send(new FindTask({ id: agent.taskId }));
  const stack = task?.jobs.find(({ jobId }) => jobId === agent.jobId)?.stack;
  return stack && send(new DescribeStack(stack));
}
