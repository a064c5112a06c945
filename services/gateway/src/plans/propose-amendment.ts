import { z } from 'zod';
import { endTurn, FindPlan, idFrom, isJob, ProposeAmendment, ReadRepoSecrets, Refusal, Remark } from '#contracts';
import { StepChange, StepDraft, StepId, type AmendmentView, type PlanView, type TaskView } from '#contracts';
import { holdsSecrets, secretsIn } from '#worker-protocol';
import { inSlack } from '../tools/github-side.js';
import { tool, type Caller } from '../tools/tool.js';
import { isOnStep, planNumber, reachPlan } from './reach.js';
import { untilHeld } from './until-held.js';

// One flat object, since not every model's API takes `oneOf`.
const Change = z
  .strictObject({
    op: z.enum(['insert', 'change', 'remove', 'replay']).describe('replay does a step again as it is written.'),
    step: StepDraft.optional().describe('With insert or change: the whole step.'),
    before: z.array(StepId).optional().describe('With insert: the steps that are to depend on it.'),
    id: StepId.optional().describe('With remove or replay.'),
  })
  .transform((change): unknown => change)
  .pipe(StepChange);

const OUTCOMES: Record<AmendmentView['status'], string> = {
  open: 'A card shows the difference, and no step starts until the requester decides. Do not ask again. End your turn.',
  approved: 'It is approved, and the plan has changed. If your own step changed, a new task takes it over.',
  declined: 'It was declined. read_plan shows why.',
  lapsed: 'It has lapsed. read_plan shows why.',
};

const wordsIn = (value: unknown): string[] =>
  typeof value === 'string' ? [value] : Object.values(value ?? {}).flatMap(wordsIn);

/** A step's title goes into the log, from which nothing can be deleted. */
async function checkForSecrets(proposal: object, { repo }: TaskView, { turn, send }: Caller): Promise<void> {
  const names = secretsIn(wordsIn(proposal), await send(new ReadRepoSecrets({ repo, personId: turn.requester })));
  if (names.length) throw new Refusal('holds-secret', `${holdsSecrets('The amendment', names)} Nothing was proposed.`);
}

export const proposeAmendment = tool({
  name: 'propose_amendment',
  offeredTo: inSlack,
  isAvailable: async (turn, context) => !isJob(turn.agent) || isOnStep(turn, context),
  hasOwnCard: true,
  description:
    'Propose changes to an approved plan, when a step cannot be done as written or a person asks. The plan pauses ' +
    'until they are decided, and your turn ends. A step that had begun and is changed or replayed is done again as a ' +
    'new task, and so is each begun step after it.',
  input: z.object({
    plan: planNumber.optional().describe("The plan's number. Leave it out when your task is one of its steps."),
    reason: Remark.describe('What you found, and why the plan must change. The person who decides reads it.'),
    changes: z.array(Change).min(1).max(25),
  }),
  async run({ plan: number, ...proposal }, caller) {
    const { turn, callId, send } = caller;
    const { kind } = turn.agent;
    if (kind === 'bot') throw new Error("A bot was given a plan's tool");
    const { plan, task } = await reachPlan(number, caller);
    if (task && isJob(turn.agent)) await checkForSecrets(proposal, task, caller);

    const amendmentId = idFrom('amendment', callId);
    const statusIn = (view?: PlanView): AmendmentView['status'] =>
      view?.amendments.find((one) => one.amendmentId === amendmentId)?.status ?? 'lapsed';
    const proposer = { kind, taskId: task?.id };
    const amendment = { planId: plan.id, amendmentId, proposer, by: turn.requester, ...proposal };
    let status = statusIn(await send(new ProposeAmendment(amendment)));
    if (task && status === 'open') {
      const isOpen = async (): Promise<boolean> => {
        status = statusIn(await send(new FindPlan({ id: plan.id })));
        return status === 'open';
      };
      await untilHeld(task.id, isOpen, caller);
      if (isJob(turn.agent) && status === 'open') await send(endTurn(turn, { status: 'parked' }));
    }
    return { plan: plan.number, amendment: status, next: OUTCOMES[status] };
  },
});
