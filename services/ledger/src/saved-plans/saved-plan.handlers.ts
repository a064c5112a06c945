import { randomUUID } from 'node:crypto';
import { DeleteSavedPlan, DraftPlan, ExportPlan, FindWorkspace, ImportPlan, ImportSavedPlan } from '#contracts';
import { ListSavedPlans, PlanFile, ReadSavedPlan, Refusal, SAVED_PLAN_LIMITS, SavePlan, Shelved } from '#contracts';
import { ShelvePlan, StartSavedPlan, UnshelvePlan, type PlanDraft, type SavedPlan } from '#contracts';
import { handler, reactor, type Context } from '#eventing';
import { clip } from '#platform';
import { draftProblems } from '../plans/documents.js';
import { refuseIfAny } from '../plans/graph.js';
import { planOfMember } from '../plans/load-plan.js';
import { project } from '../project/project.js';
import { projectOfMember } from '../project/project.queries.js';
import { filledIn, parametersOf, withParameters } from './parameters.js';
import { shelf, shelvedAs } from './shelf.js';

const draftOf = ({ format, version, ...draft }: PlanFile): PlanDraft => draft;
const viewOf = (projectId: string, { file, ...shelved }: Shelved): SavedPlan => ({ ...shelved, projectId });

const gone = (): Refusal => new Refusal('unknown-saved-plan', 'That saved plan has been deleted.');

async function shelfOf(projectId: string, by: string, context: Context): Promise<Shelved[]> {
  await projectOfMember(projectId, by, context);
  return (await context.store.load(shelf, projectId)) ?? [];
}

async function fileOf({ file }: Shelved, { texts }: Context): Promise<PlanFile> {
  const json = await texts.find(file);
  if (!json) throw gone();
  return PlanFile.parse(JSON.parse(json));
}

async function shelve(
  { projectId, savedId: id, name, by }: { projectId: string; savedId: string; name: string; by: string },
  plan: PlanFile,
  { store, texts }: Context,
): Promise<SavedPlan> {
  refuseIfAny(draftProblems(draftOf(plan)));
  // Each attempt has a text of its own, so that one which is refused or repeated can remove it.
  const file = await texts.put(projectId, `saved-plan-${randomUUID()}`, JSON.stringify(plan));
  const entry = { id, name, by, file, steps: plan.steps.length, parameters: [...parametersOf(plan).keys()] };
  try {
    const { events } = await store.run(shelf, new ShelvePlan(projectId, entry, `shelve-${id}`));
    const stored = Shelved.parse(events[0]?.data);
    if (stored.file !== file) await texts.delete(file);
    return viewOf(projectId, stored);
  } catch (error) {
    if (error instanceof Refusal) await texts.delete(file);
    throw error;
  }
}

export const savedPlanProviders = [
  handler(SavePlan, async ({ data }, context) => {
    const { projectId } = await planOfMember(data, context);
    const file = await context.send(new ExportPlan({ planId: data.planId }));
    return shelve({ ...data, projectId }, withParameters(file, data.parameters, data.literal), context);
  }),

  handler(ImportSavedPlan, async ({ data }, context) => {
    const { projectId, by, file, literal, name = clip(file.title, SAVED_PLAN_LIMITS.name) } = data;
    await projectOfMember(projectId, by, context);
    return shelve({ ...data, name }, withParameters(file, '', literal), context);
  }),

  handler(ImportPlan, async ({ data: { file, literal, ...origin } }, { send }) => {
    const [parameter] = literal ? [] : parametersOf(file).keys();
    if (parameter) {
      const ways = 'Import it as a saved plan and start that, or say that its braces are text.';
      throw new Refusal('has-parameters', `It has the parameter {{ ${parameter} }}. ${ways}`);
    }
    return send(new DraftPlan({ ...origin, source: 'imported', draft: draftOf(literal ? file : filledIn(file, {})) }));
  }),

  handler(StartSavedPlan, async ({ data: { saved, values, typed, ...origin } }, context) => {
    const plans = await shelfOf(origin.projectId, origin.requester, context);
    const found = plans.find(({ id }) => id === saved) ?? shelvedAs(plans, saved);
    if (!found) {
      const names = plans.map(({ name }) => `"${name}"`).join(', ') || 'none';
      throw new Refusal('unknown-saved-plan', `The project has no such saved plan. It has: ${names}.`);
    }
    const draft = draftOf(filledIn(await fileOf(found, context), values));
    // A value has room for any order, and a model that read hostile text may have chosen it.
    const source = typed || !found.parameters.length ? 'saved' : 'coordinator';
    return context.send(new DraftPlan({ ...origin, source, draft }));
  }),

  handler(DeleteSavedPlan, async ({ data: { projectId, savedId: id, by } }, context) => {
    const { workspaceId } = await projectOfMember(projectId, by, context);
    const isOwner = (await context.send(new FindWorkspace({ id: workspaceId })))?.owner === by;
    await context.store.run(shelf, new UnshelvePlan(projectId, { id, by, isOwner }, `unshelve-${id}`));
    return {};
  }),

  handler(ListSavedPlans, async ({ data: { projectIds } }, { store }) => {
    const shelves = projectIds.map(async (projectId) =>
      ((await store.load(shelf, projectId)) ?? [])
        .map((shelved) => viewOf(projectId, shelved))
        .sort((one, other) => one.name.localeCompare(other.name, 'en')),
    );
    return (await Promise.all(shelves)).flat();
  }),

  handler(ReadSavedPlan, async ({ data: { projectId, savedId, by } }, context) => {
    const found = (await shelfOf(projectId, by, context)).find(({ id }) => id === savedId);
    if (!found) throw gone();
    const file = await fileOf(found, context);
    return { ...viewOf(projectId, found), file, uses: Object.fromEntries(parametersOf(file)) };
  }),

  reactor('remove-saved-plan-texts', {
    'shelf.plan-deleted': ({ data }, { texts }) => texts.delete(data.file),
    // One that was saved as its project was deleted may have come after the purge.
    'shelf.plan-saved': async ({ streamId, data }, { store, texts }) => {
      if ((await store.load(project, streamId))?.deletedBy) await texts.delete(data.file);
    },
  }),
];
