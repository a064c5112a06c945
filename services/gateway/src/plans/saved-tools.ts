import { z } from 'zod';
import { ListSavedPlans, SavedPlanName, StartSavedPlan } from '#contracts';
import { inSlack } from '../tools/github-side.js';
import { Offset, pageOf } from '../tools/paging.js';
import { agentOf, tool } from '../tools/tool.js';
import { draftOnce, forTask } from './draft-tools.js';
import { originOf } from './origin.js';

export const listSavedPlans = tool({
  name: 'list_saved_plans',
  offeredTo: inSlack,
  readOnly: true,
  description: 'List the plans that members have saved to run again, with the parameters of each.',
  input: z.object({ offset: Offset }),
  async run({ offset }, { turn, send }) {
    const saved = await send(new ListSavedPlans({ projectIds: [agentOf(turn, 'coordinator').projectId] }));
    if (!saved.length) return 'The project has no saved plan. Members save one in App Home.';
    const lines = saved.map(({ name, steps, parameters }) => JSON.stringify({ name, steps, parameters }));
    return pageOf('the saved plans', lines.join('\n'), offset);
  },
});

export const startSavedPlan = tool({
  name: 'start_saved_plan',
  offeredTo: inSlack,
  hasOwnCard: true,
  description: 'Make a new draft from a saved plan. Ask for any value that you were not given, and invent none.',
  input: z.object({
    name: SavedPlanName,
    values: z.object({}).catchall(z.string()).default({}).describe('A value for each of its parameters, by name.'),
    task: forTask,
  }),
  run: ({ name, values, task }, caller) =>
    draftOnce(async (planId) => {
      const origin = await originOf(task, caller);
      return caller.send(new StartSavedPlan({ ...origin, planId, saved: name, values }));
    }, caller),
});
