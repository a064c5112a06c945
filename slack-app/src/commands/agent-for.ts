import { FindConversation, FindPerson, FindPlan, FindProject, FindTask, ListBots, Refusal } from '#contracts';
import type { Agent } from '#contracts';
import type { Context } from '#eventing';
import type { Invocation } from './typed-command.js';

/** The agent that an ordinary message in its place would have reached. */
export async function agentFor({ message, bot }: Invocation, { send }: Context): Promise<Agent> {
  if (bot) return { kind: 'bot', botId: bot.id };
  const { thread, direct, author } = message;
  const conversation = await send(new FindConversation(thread));
  if (conversation) return conversation.agent;
  const task = await send(new FindTask({ thread }));
  if (task?.cardThread) return { kind: 'coordinator', projectId: task.projectId };
  const plan = await send(new FindPlan({ thread }));
  if (plan) return { kind: 'coordinator', projectId: plan.projectId };
  const project = direct ? undefined : await send(new FindProject({ channel: thread.channel }));
  if (project) return { kind: 'coordinator', projectId: project.id };
  const [first] = await send(new ListBots({ owner: author }));
  if (first) return { kind: 'bot', botId: first.id };
  const signedIn = (await send(new FindPerson({ id: author })))?.github;
  throw new Refusal('no-bot', `You have no bot yet. ${signedIn ? 'Make one' : 'Sign in'} in my Home tab.`);
}
