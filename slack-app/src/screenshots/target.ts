import { botComputer, FindBot, FindConversation, FindPerson, FindProject, FindTask, FindWork } from '#contracts';
import { jobTurn, ListTasks, Refusal, type Turn, type WorkScope } from '#contracts';
import type { Context } from '#eventing';
import { agentFor } from '../commands/agent-for.js';
import { scopeOf } from '../commands/scope.js';
import type { Invocation } from '../commands/typed-command.js';
import { Outbox } from '../outbox/outbox.js';
import { taskCardId } from '../tasks/task-cards.js';

type Target = Pick<Turn, 'agent' | 'computerId'>;

const NO_SCREEN =
  "A coordinator has no screen, and no engineer or verifier is working for you here. A task's card has Watch screen.";

/** The open job of the author's newest task whose card is in this thread, or heads it. */
async function jobIn({ by, channel, threadTs }: WorkScope, { send, get }: Context): Promise<Target | undefined> {
  const tasks = await send(new ListTasks({ requester: by, statuses: ['open', 'in_progress', 'needs_input'] }));
  for (const summary of tasks.toSorted((a, b) => b.number - a.number)) {
    const card = await get(Outbox).find(taskCardId(summary));
    if (!card || card.to.channel !== channel || (card.to.threadTs ?? card.ts) !== threadTs) continue;
    const task = await send(new FindTask({ id: summary.id }));
    const job = task?.jobs.findLast(({ status }) => status === 'working' || status === 'waiting');
    const runId = job?.runIds.at(-1);
    if (!task || !job || !runId) continue;
    // A task changes hands only a moment after its requester has left.
    const project = await send(new FindProject({ id: task.projectId }));
    const person = await send(new FindPerson({ id: by }));
    if (project && person?.workspaceIds.includes(project.workspaceId)) return jobTurn(task, job, runId);
  }
  return undefined;
}

/** A job that runs in this thread for the author is what they are watching, unless their bot works here too. */
export async function targetOf(invocation: Invocation, context: Context): Promise<Target> {
  const { send } = context;
  const scope = scopeOf(invocation);
  if (scope.threadTs) {
    const { turns } = await send(new FindWork(scope));
    const ofBot = turns.find(({ state, turn }) => state === 'running' && turn.agent.kind === 'bot');
    const busy = ofBot?.turn ?? (await jobIn(scope, context));
    if (busy) return busy;
  }
  const agent = await agentFor(invocation, context);
  if (agent.kind !== 'bot') throw new Refusal('no-screen', NO_SCREEN);
  const bot = await send(new FindBot({ id: agent.botId }));
  if (bot?.owner !== scope.by) throw new Refusal('not-owner', "Only a bot's owner can see its screen.");
  // A thread in a channel has a computer of its own.
  const here = await send(new FindConversation(invocation.message.thread));
  const isItsThread = here?.agent.kind === 'bot' && here.agent.botId === agent.botId;
  return { agent, computerId: isItsThread ? here.computerId : botComputer(agent.botId) };
}
