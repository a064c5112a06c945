import { In, MoreThanOrEqual } from 'typeorm';
import {
  BeginCall,
  CountCall,
  EndCall,
  ExportUsage,
  FindProject,
  FindTaskUsage,
  FindTerms,
  ListProjects,
} from '#contracts';
import { FindTurnsUsage, ListWorkspaces, ReportUsage } from '#contracts';
import type { Periods, UsageReport, WorkspaceUsage, WorkspaceView } from '#contracts';
import { exportPage, handler, handlersFor, type Context } from '#eventing';
import { usageByRoutine } from './by-routine.js';
import { today } from './caps.handlers.js';
import { caps, NO_CAPS, reachOf } from './caps.js';
import { daysBefore } from './day.js';
import { countedBy, onDays, totalOf, type Selection } from './totals.js';
import { usage } from './usage.js';
import { UsageRow, UsageRows } from './usage.rows.js';

const REPORTED_DAYS = 30;

async function report(viewer: string, context: Context): Promise<UsageReport> {
  const day = today(context);
  const firstDay = daysBefore(day, REPORTED_DAYS - 1);
  const [rows, workspaces, projects] = await Promise.all([
    context.get(UsageRows).current(),
    context.send(new ListWorkspaces({ personId: viewer })),
    context.send(new ListProjects({ personId: viewer })),
  ]);
  const periodsOf = async (selection: Selection): Promise<Periods> => ({
    today: await totalOf(rows, onDays(day, selection)),
    month: await totalOf(rows, onDays(MoreThanOrEqual(firstDay), selection)),
  });

  async function usageOf({ id: workspaceId, name, owner, members }: WorkspaceView): Promise<WorkspaceUsage> {
    const state = (await context.store.load(caps, workspaceId)) ?? NO_CAPS;
    const ofProjects = projects
      .filter((project) => project.workspaceId === workspaceId)
      .map(async ({ id, name }) => ({ name, ...(await periodsOf([{ workspaceId, projectId: id }])) }));
    const ofMembers = [...new Set([viewer, ...(owner === viewer ? members : [])])].map(async (personId) => ({
      personId,
      raisedTo: reachOf(state, { personId, day })?.raisedTo,
      ...(await periodsOf(countedBy({ workspaceId, personId }))),
    }));
    const [total, byProject, byMember] = await Promise.all([
      periodsOf(countedBy({ workspaceId })),
      Promise.all(ofProjects),
      Promise.all(ofMembers),
    ]);
    const limits = { caps: state.caps, raisedTo: reachOf(state, { day })?.raisedTo };
    return { id: workspaceId, name, owner, ...limits, total, projects: byProject, members: byMember };
  }

  return {
    own: await periodsOf([{ personId: viewer }]),
    routines: await usageByRoutine(viewer, { rows, firstDay, periodsOf }, context),
    workspaces: await Promise.all(workspaces.map(usageOf)),
  };
}

export const usageHandlers = [
  ...handlersFor(usage, [EndCall]),

  handler(CountCall, async ({ data: { turnId, spender, callId, tokens } }, context) => {
    const project = spender.projectId ? await context.send(new FindProject({ id: spender.projectId })) : undefined;
    const entry = { ...spender, workspaceId: project?.workspaceId, day: today(context) };
    await context.store.run(usage, new BeginCall(turnId, { callId, tokens, entry }, callId));
    return {};
  }),

  handler(ReportUsage, ({ data }, context) => report(data.personId, context)),

  handler(FindTaskUsage, async ({ data }, { get }) => totalOf(await get(UsageRows).current(), [data])),

  handler(FindTurnsUsage, async ({ data }, { get }) =>
    totalOf(await get(UsageRows).current(), [{ turnId: In(data.turnIds) }]),
  ),

  handler(ExportUsage, async ({ data: { after } }, { get, send }) =>
    exportPage(await get(UsageRows).current(), UsageRow, after, async (row) => {
      const { turnId, day, personId, botId, routineId, workspaceId, projectId, taskId } = row;
      const { payer = null, model = null } = (await send(new FindTerms({ turnId }))) ?? {};
      return { turnId, day, personId, botId, routineId, workspaceId, projectId, taskId, payer, model, ...row.usage };
    }),
  ),
];
