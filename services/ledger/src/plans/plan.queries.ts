import { In, IsNull, JsonContains, MoreThan, Not } from 'typeorm';
import { ExportPlan, FindPlan, ListPlanNeeds, ListPlans, ListProjects, type PlanFile } from '#contracts';
import {
  ExportPlans,
  FindProject,
  FindWorkspace,
  OPEN_PLAN_STATUSES,
  type PlanNeed,
  type ProjectView,
} from '#contracts';
import { handler, type Context } from '#eventing';
import { readDraft } from './documents.js';
import { loadState } from './load-plan.js';
import { plan } from './plan.js';
import { PlanRow, PlanRows } from './plan.rows.js';
import { viewOf } from './view.js';

// So that they fit one message.
const MAX_NEEDS = 500;
const MAX_INTEGER = 2 ** 31 - 1;

async function idOf(named: FindPlan['data'], { get }: Context): Promise<string | undefined> {
  if ('id' in named) return named.id;
  if ('thread' in named) {
    const where = { summary: JsonContains({ cardThread: named.thread }) };
    const rows = await (await get(PlanRows).current()).findBy(PlanRow, where);
    return rows.find(({ state }) => !state.thread)?.id;
  }
  if (Math.abs(named.number) > MAX_INTEGER) return undefined;
  return (await (await get(PlanRows).current()).findOne(PlanRow, { select: { id: true }, where: named }))?.id;
}

/** A former member's plan holds its tasks, which then ask nobody. So the owner is asked about the plan. */
async function leftTo(personId: string, projects: ProjectView[], { get, send }: Context): Promise<PlanNeed[]> {
  const rows = await get(PlanRows).current();
  const needs: PlanNeed[] = [];
  for (const id of new Set(projects.map(({ workspaceId }) => workspaceId))) {
    const workspace = await send(new FindWorkspace({ id }));
    if (workspace?.owner !== personId) continue;
    const projectIds = projects.filter(({ workspaceId }) => workspaceId === id).map((project) => project.id);
    const left = await rows.find(PlanRow, {
      select: { id: true, summary: true },
      where: { projectId: In(projectIds), status: In(OPEN_PLAN_STATUSES), requester: Not(In(workspace.members)) },
      order: { sequence: 'ASC' },
    });
    needs.push(...left.map(({ summary }): PlanNeed => ({ kind: 'orphaned', plan: summary })));
  }
  return needs;
}

export const planQueries = [
  handler(FindPlan, async ({ data }, context) => {
    const id = await idOf(data, context);
    if (!id) return undefined;
    const state = await context.store.load(plan, id);
    return state && viewOf(id, state);
  }),

  handler(ListPlans, async ({ data: { projectIds, statuses, requester, size, ...asked } }, { get }) => {
    const rows = await get(PlanRows).current();
    const where = {
      projectId: In(projectIds),
      ...(statuses && { status: In(statuses) }),
      ...(requester && { requester }),
    };
    const total = await rows.countBy(PlanRow, where);
    const page = Math.min(asked.page, Math.max(0, Math.ceil(total / size) - 1));
    const select = { id: true, summary: true } as const;
    const found = await rows.find(PlanRow, {
      select,
      where,
      order: { sequence: 'DESC' },
      skip: page * size,
      take: size,
    });
    return { total, page, plans: found.map(({ summary }) => summary) };
  }),

  handler(ListPlanNeeds, async ({ data: { requester } }, context) => {
    const rows = await context.get(PlanRows).current();
    const found = await rows.find(PlanRow, {
      select: { id: true, projectId: true, needs: true },
      where: { requester, needs: Not(IsNull()) },
      order: { sequence: 'ASC' },
    });
    if (!found.length && !(await rows.existsBy(PlanRow, { requester: Not(requester), status: In(OPEN_PLAN_STATUSES) })))
      return [];
    const projects = await context.send(new ListProjects({ personId: requester }));
    const own = found.filter(({ projectId }) => projects.some(({ id }) => id === projectId));
    return [...own.flatMap(({ needs }) => needs ?? []), ...(await leftTo(requester, projects, context))].slice(
      0,
      MAX_NEEDS,
    );
  }),

  // One a page, since a plan may fill a message.
  handler(ExportPlans, async ({ data: { after } }, { get, send }) => {
    const rows = await get(PlanRows).current();
    const row = await rows.findOne(PlanRow, { where: { sequence: MoreThan(after) }, order: { sequence: 'ASC' } });
    const isKept = row && (await send(new FindProject({ id: row.projectId })));
    return { rows: isKept ? [viewOf(row.id, row.state)] : [], next: row?.sequence };
  }),

  handler(ExportPlan, async ({ data: { planId } }, context): Promise<PlanFile> => {
    return { format: 'adjutant-plan', version: 1, ...(await readDraft(await loadState(planId, context), context)) };
  }),
];
