import { isDeepStrictEqual } from 'node:util';
import { command, FindPlanPolicy, FindWorkspace, PolicySetting, Refusal, SetPlanPolicy } from '#contracts';
import type { PlanPolicyEvent } from '#contracts';
import { handler, type Decider } from '#eventing';
import { projectOfMember } from '../project/project.queries.js';

class RecordPlanPolicy extends command('plan-policy.record', PolicySetting) {}

export const planPolicy: Decider<PolicySetting, RecordPlanPolicy, PlanPolicyEvent> = {
  name: 'plan-policy',
  decide: (state, { data }) => (isDeepStrictEqual(state, data) ? [] : [{ type: 'plan-policy.set', data }]),
  evolve: (_state, { data }) => data,
};

export const policyHandlers = [
  handler(SetPlanPolicy, async ({ data: { projectId, ...setting } }, context) => {
    const { workspaceId } = await projectOfMember(projectId, setting.by, context);
    if ((await context.send(new FindWorkspace({ id: workspaceId })))?.owner !== setting.by) {
      throw new Refusal('not-the-owner', "Only the workspace's owner can change a project's plan policy.");
    }
    await context.store.run(planPolicy, new RecordPlanPolicy(projectId, setting));
    return {};
  }),

  handler(FindPlanPolicy, ({ data: { projectId } }, { store }) => store.load(planPolicy, projectId)),
];
