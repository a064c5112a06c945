import { fenceUntrusted, FindHandoff, FindPlan, FindTask, IsOutsider, type Turn } from '#contracts';
import type { Context } from '#eventing';
import { threadOf } from '../tools/tool.js';

const FILES =
  'Of attached files you can see only images. The files of a thread go with each task that you create there, and ' +
  "a message's files with any task that you update, join or dispatch for it. Engineers and verifiers can open them all.";

export const aboutFiles = ({ agent, messageTs }: Turn): string | undefined =>
  agent.kind === 'coordinator' && messageTs ? FILES : undefined;

/** Under a card that began its thread, nothing that the coordinator has said or heard names the plan. */
export async function aboutPlanThread(turn: Turn, { send }: Context): Promise<string | undefined> {
  const { agent, messageTs } = turn;
  const thread = threadOf(turn);
  if (agent.kind !== 'coordinator' || !thread || !messageTs || messageTs === thread.ts) return undefined;
  const plan = await send(new FindPlan({ thread }));
  if (plan?.projectId !== agent.projectId) return undefined;
  return `This is the thread of plan ${plan.number}. Take a message here to be about that plan, unless it says otherwise.`;
}

/** A message under a task's card need not say which task it means. */
export async function aboutTaskThread(turn: Turn, { send }: Context): Promise<string | undefined> {
  const { agent, requester: personId } = turn;
  const thread = threadOf(turn);
  const task = thread && (await send(new FindTask({ thread })));
  if (!task || (await send(new IsOutsider({ projectId: task.projectId, personId })))) return undefined;
  const about = `This is the thread of task #${task.number}, which is ${task.status}. Take a message here to be about that task, unless it says otherwise.`;
  const title = fenceUntrusted("the task's title", task.title);
  if (agent.kind === 'coordinator') return agent.projectId === task.projectId ? `${about}\n${title}` : undefined;
  const handoff = await send(new FindHandoff({ taskId: task.id }));
  const isOwn = agent.kind === 'bot' && handoff?.origin.kind === 'bot' && handoff.origin.botId === agent.botId;
  return isOwn ? `${about} Its handoff is ${handoff.id}.\n${title}` : undefined;
}
