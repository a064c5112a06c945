import { z } from 'zod';
import { Id, TextRef } from './ids.js';
import { action, command, event, Nothing, query } from './message.js';
import { PlanFile } from './plan-document.js';
import { PlanOrigin } from './plan-events.js';
import { PlanView } from './plan-view.js';

export const SAVED_PLAN_LIMITS = { plans: 50, name: 75, parameters: 20, value: 500 } as const;

export const SavedPlanName = z.string().trim().min(1).max(SAVED_PLAN_LIMITS.name);

export const Shelved = z.object({
  id: Id,
  name: SavedPlanName,
  by: Id,
  steps: z.number(),
  /** The names of its `{{ parameters }}`, in the order that they first appear. */
  parameters: z.array(z.string()),
  /** Its `PlanFile`, as JSON. */
  file: TextRef,
});
export type Shelved = z.infer<typeof Shelved>;

export const SavedPlan = Shelved.omit({ file: true }).extend({ projectId: Id });
export type SavedPlan = z.infer<typeof SavedPlan>;

export const WholeSavedPlan = SavedPlan.extend({
  file: PlanFile,
  /** For each parameter, the words around its first use. */
  uses: z.record(z.string(), z.string()),
});
export type WholeSavedPlan = z.infer<typeof WholeSavedPlan>;

/** A shelf holds one project's saved plans. The stream's id is the project's. */
export class ShelvePlan extends command('shelf.add', Shelved) {}
export class UnshelvePlan extends command('shelf.remove', z.object({ id: Id, by: Id, isOwner: z.boolean() })) {}
export const ShelfEvent = z.discriminatedUnion('type', [
  event('shelf.plan-saved', Shelved),
  event('shelf.plan-deleted', z.object({ id: Id, by: Id, file: TextRef })),
]);
export type ShelfEvent = z.infer<typeof ShelfEvent>;

/** With `literal`, the `{{ … }}` that a plan already holds are text, and not parameters. */
const literal = z.boolean().default(false);
const saving = z.object({ savedId: Id, by: Id, literal });
const origin = PlanOrigin.omit({ source: true }).extend({ planId: Id });
const ofSaved = z.object({ projectId: Id, savedId: Id, by: Id });

/** `parameters` has a line `name = words` for each: wherever the plan has those words, it gets `{{ name }}`. */
export class SavePlan extends action(
  'shelf.save',
  saving.extend({ planId: Id, name: SavedPlanName, parameters: z.string().max(3000).default('') }),
  SavedPlan,
) {}
/** Without a `name`, its title is used. */
export class ImportSavedPlan extends action(
  'shelf.import',
  saving.extend({ projectId: Id, name: SavedPlanName.optional(), file: PlanFile }),
  SavedPlan,
) {}
/** Makes a new draft of a plan's file. Refused (`has-parameters`) for one that must be saved first. */
export class ImportPlan extends action('shelf.import-draft', origin.extend({ file: PlanFile, literal }), PlanView) {}
/**
 * Makes a new draft. `saved` is a name, in any case, or an id. Each parameter needs a value, and nothing else has one.
 * `typed`: the requester wrote the values. With an agent's, policy takes it for that agent's own draft.
 */
export class StartSavedPlan extends action(
  'shelf.start',
  origin.extend({
    saved: z.string().min(1),
    values: z.record(z.string(), z.string()).default({}),
    typed: z.boolean().default(false),
  }),
  PlanView,
) {}
/** For whoever saved it, and the workspace's owner. */
export class DeleteSavedPlan extends action('shelf.delete', ofSaved, Nothing) {}

/** By name within each project. */
export class ListSavedPlans extends query('shelf.list', z.object({ projectIds: z.array(Id) }), z.array(SavedPlan)) {}
export class ReadSavedPlan extends query('shelf.read', ofSaved, WholeSavedPlan) {}
