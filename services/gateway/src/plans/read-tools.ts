import { z } from 'zod';
import { isJob, ListPlans, PlanStatus, StepId } from '#contracts';
import { inSlack } from '../tools/github-side.js';
import { Offset, pageOf } from '../tools/paging.js';
import { agentOf, threadOf, tool } from '../tools/tool.js';
import { PlanReading } from './plan-reading.js';
import { isOnStep, planNumber, reachPlan } from './reach.js';

// So that a page of the longest titles fits one result.
const PLANS_A_PAGE = 30;

export const readPlan = tool({
  name: 'read_plan',
  offeredTo: inSlack,
  isAvailable: async (turn, context) => !isJob(turn.agent) || isOnStep(turn, context),
  readOnly: true,
  description:
    "Read a plan: people's notes, amendments, checkpoints' answers, the steps as they stand, and artifacts with " +
    'their comments.',
  input: z.object({
    plan: planNumber.optional().describe("The plan's number. Leave it out when your task is one of its steps."),
    step: StepId.optional().describe('Only this step, with the task, pull request and summary of each attempt.'),
    offset: Offset,
  }),
  async run({ plan: number, step, offset }, caller) {
    const { plan, task } = await reachPlan(number, caller);
    const reading = new PlanReading(plan, caller);
    // A verifier goes by what it sees, and not by what the change's author says of it.
    const unheard = caller.turn.agent.kind === 'verifier' ? task?.id : undefined;
    const text = await (step ? reading.one(step, unheard) : reading.whole());
    const done = plan.steps.filter(({ status }) => status === 'done').length;
    const standing = `Plan ${plan.number}, version ${plan.version}: ${plan.status}. Steps done: ${done} of ${plan.steps.length}.`;
    return `${standing}\n${pageOf(`plan ${plan.number}`, text, offset)}`;
  },
});

export const listPlans = tool({
  name: 'list_plans',
  offeredTo: inSlack,
  readOnly: true,
  description: "List the project's plans, newest first.",
  input: z.object({
    statuses: z.array(PlanStatus).min(1).optional().describe('Only these. Leave it out for all.'),
    page: z.number().int().min(1).max(1e6).default(1),
  }),
  async run({ statuses, page }, { turn, send }) {
    const projectIds = [agentOf(turn, 'coordinator').projectId];
    const found = await send(new ListPlans({ projectIds, statuses, page: page - 1, size: PLANS_A_PAGE }));
    const here = threadOf(turn);
    return {
      page: found.page + 1,
      pages: Math.max(1, Math.ceil(found.total / PLANS_A_PAGE)),
      plans: found.plans.map(({ number, title, status, steps, done, cardThread }) => ({
        plan: number,
        title,
        status,
        steps,
        done,
        inThisThread: (here && cardThread?.channel === here.channel && cardThread.ts === here.ts) || undefined,
      })),
    };
  },
});
