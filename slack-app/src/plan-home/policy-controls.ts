import { FindPlanPolicy, FindWorkspace, MAX_PLAN_STEPS, parseOrRefuse, PlanPolicy, SetPlanPolicy } from '#contracts';
import { scalars } from '#platform';
import { PLAN_POLICY, policyForm, policyModal } from '../cards/policy-form.js';
import { FieldError, type Controls, type Submission } from '../controls/controls.js';
import { ownProject } from '../projects/project-controls.js';

function policyFrom(values: Submission['values']): PlanPolicy {
  const count = (field: string): number => {
    const { data } = scalars.wholeNumber(1, MAX_PLAN_STEPS).safeParse(values[field]);
    if (!data) throw new FieldError(field, `Give a whole number from 1 to ${MAX_PLAN_STEPS}.`);
    return data;
  };
  const { plans, ops } = values;
  const policy = {
    ...((plans === 'saved' || plans === 'any') && {
      plans: { maxSteps: count('maxSteps'), onlySaved: plans === 'saved' },
    }),
    ...(ops && { amendments: { ops: ops.split(','), perPlan: count('perPlan') } }),
  };
  return parseOrRefuse(PlanPolicy, policy, 'policy');
}

export const policyControls: Controls = {
  buttons: {
    [PLAN_POLICY]: async ({ user, value }, context) => {
      const project = await ownProject(user, value, context);
      const [workspace, setting] = await Promise.all([
        context.send(new FindWorkspace({ id: project.workspaceId })),
        context.send(new FindPlanPolicy({ projectId: project.id })),
      ]);
      return workspace?.owner === user ? policyForm(project, setting?.policy ?? {}) : policyModal(project, setting);
    },
  },
  forms: {
    [PLAN_POLICY]: async ({ user: by, metadata, values }, context) => {
      const project = await ownProject(by, metadata, context);
      const setting = { policy: policyFrom(values), by };
      await context.send(new SetPlanPolicy({ projectId: project.id, ...setting }));
      return policyModal(project, setting);
    },
  },
};
