import { DraftPlan, ExportPlan, FindPlan, idFrom, parseOrRefuse, PlanDraft, Refusal, RevisePlan } from '#contracts';
import type { PlanView } from '#contracts';
import { Locks } from '#eventing';
import { inSlack } from '../tools/github-side.js';
import { taskNumber } from '../tools/ledger-tools.js';
import { tool, type Caller } from '../tools/tool.js';
import { originOf } from './origin.js';
import { checkIsNoStep, planNumber, reachPlan } from './reach.js';
import { revised, Revision } from './revision.js';
import { untilHeld } from './until-held.js';

export const forTask = taskNumber
  .optional()
  .describe("An open task whose work this plan does. It waits until the plan ends. By default, this turn's task.");

const draftReport = ({ number, version, status, steps, notes }: PlanView): object => ({
  plan: number,
  version,
  status,
  steps: steps.length,
  openNotes: notes.filter(({ resolvedBy }) => !resolvedBy).length || undefined,
  next:
    status === 'draft'
      ? 'Its card shows it, and nothing runs until its requester approves it there. End your turn.'
      : "The project's policy approved it, and the server starts its steps. End your turn.",
});

/** Drafts a plan once for a call, however often the call is sent. */
export async function draftOnce(draft: (planId: string) => Promise<PlanView>, caller: Caller): Promise<object> {
  const id = idFrom('plan', caller.callId);
  const find = (): Promise<PlanView | undefined> => caller.send(new FindPlan({ id }));
  const plan = (await find()) ?? (await draft(id));
  const stillWaits = async (): Promise<boolean> => ['draft', 'running'].includes((await find())?.status ?? '');
  if (plan.forTask) await untilHeld(plan.forTask, stillWaits, caller);
  return draftReport(plan);
}

export const draftPlan = tool({
  name: 'draft_plan',
  offeredTo: inSlack,
  hasOwnCard: true,
  description:
    'Draft a plan: steps and what each depends on, shown on a card for its requester to approve. The server then ' +
    'files a task for each step and sends its engineer, so file none yourself.',
  input: PlanDraft.extend({ task: forTask }),
  run: ({ task, ...draft }, caller) =>
    draftOnce(async (planId) => {
      const origin = await originOf(task, caller);
      return caller.send(new DraftPlan({ ...origin, planId, draft, source: 'coordinator' }));
    }, caller),
});

export const revisePlan = tool({
  name: 'revise_plan',
  offeredTo: inSlack,
  hasOwnCard: true,
  description:
    'Change a plan that is a draft. Read it first, for its open notes. Give only what changes, all in one call. ' +
    'Its card is redrawn. Notes stay open until a person resolves them.',
  input: Revision.extend({ plan: planNumber }),
  async run({ plan: number, ...revision }, caller) {
    const { turn, send, get } = caller;
    const { plan, task } = await reachPlan(number, caller);
    checkIsNoStep(task);
    if (plan.status !== 'draft') {
      const how = plan.status === 'discarded' ? 'Draft another.' : 'To change it, use propose_amendment.';
      throw new Refusal('not-a-draft', `Plan ${number} is ${plan.status}, and only a draft is revised. ${how}`);
    }
    // The calls of one step run side by side, and each must build on the last.
    return get(Locks).hold(`revise-${plan.id}`, async () => {
      const present = await send(new ExportPlan({ planId: plan.id }));
      const draft = parseOrRefuse(PlanDraft, revised(present, revision), 'revision');
      return draftReport(await send(new RevisePlan({ planId: plan.id, by: turn.requester, draft })));
    });
  },
});
