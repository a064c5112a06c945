import { z } from 'zod';
import { Id, Repo } from './ids.js';
import { action, command, event, Nothing, query } from './message.js';
import { Refusal } from './refusal.js';

const project = z.object({
  workspaceId: Id,
  name: z.string().regex(/^[\w.-]{1,100}$/),
  repo: Repo,
  createdBy: Id,
});
const binding = z.object({ channel: z.string().min(1), by: Id });
const deletion = project.omit({ createdBy: true }).extend({ channel: z.string().optional(), by: Id });

/** These two check nothing, so they are only for seeding. People use `AddProject` and `BindProject`. */
export class CreateProject extends command('project.create', project) {}
export class BindChannel extends command('project.bind-channel', binding) {}
export class NumberTask extends command('project.number-task', z.object({ taskId: Id })) {}
export class NumberPlan extends command('project.number-plan', z.object({ planId: Id })) {}
export class RecordProjectDeletion extends command('project.record-deletion', deletion) {}
export class RecordTasksClosed extends command('project.record-tasks-closed', Nothing) {}

export const TaskNumbered = event('project.task-numbered', z.object({ taskId: Id, number: z.number() }));
export const PlanNumbered = event('project.plan-numbered', z.object({ planId: Id, number: z.number() }));
export const ProjectEvent = z.discriminatedUnion('type', [
  event('project.created', project),
  event('project.channel-bound', binding),
  TaskNumbered,
  PlanNumbered,
  /** From here on no query finds the project, and each service clears what it holds of it. */
  event('project.deleted', deletion),
  /** Follows a deletion. Its turns can now be ended without a task asking how to go on. */
  event('project.tasks-closed', Nothing),
]);
export type ProjectEvent = z.infer<typeof ProjectEvent>;

export const ProjectView = project.extend({ id: Id, channel: z.string().optional() });
export type ProjectView = z.infer<typeof ProjectView>;

/** An outsider gets this same answer whether or not the project exists. */
export const unknownProject = (): Refusal => new Refusal('unknown-project', 'There is no such project.');

/** Only for the owner of its workspace. */
export class DeleteProject extends action('project.delete', z.object({ projectId: Id, by: Id }), Nothing) {}
/** Nothing for a project that lives, or never did. */
export class FindDeletedProject extends query(
  'project.find-deleted',
  z.object({ id: Id }),
  z.object({ name: z.string() }).optional(),
) {}
export const PROJECT_DELETED = 'The project was deleted.';

export class FindProject extends query(
  'project.find',
  z.union([z.object({ id: Id }), z.object({ channel: z.string() })]),
  ProjectView.optional(),
) {}
/** The projects in a person's workspaces, optionally only those of one repo. */
export class ListProjects extends query(
  'project.list',
  z.object({ personId: Id, repo: Repo.optional() }),
  z.array(ProjectView),
) {}
export class ListWorkspaceProjects extends query(
  'project.of-workspace',
  z.object({ workspaceId: Id }),
  z.array(ProjectView),
) {}
/** Whether the project's workspace is without this person, as of this moment. A deleted project has no members. */
export class IsOutsider extends query('project.is-outsider', z.object({ projectId: Id, personId: Id }), z.boolean()) {}
export const NO_LONGER_A_MEMBER = 'The person who asked is no longer a member of this project.';

export class IsProjectRepo extends query('project.has-repo', z.object({ repo: Repo }), z.boolean()) {}

/** One turn of a job, which holds a place from its start to its end. */
const run = z.object({ runId: Id, taskId: Id });
const placeRequest = run.extend({ places: z.number().int().min(1), resumed: z.boolean() });

export class RequestPlace extends command('queue.request-place', placeRequest) {}
export class ReleasePlace extends command('queue.release-place', z.object({ runId: Id })) {}

export class RankTask extends command('queue.rank-task', z.object({ taskId: Id, priority: z.number().optional() })) {}
export class SetPlaces extends command('queue.set-places', placeRequest.pick({ places: true })) {}

export const QueueEvent = z.discriminatedUnion('type', [
  event('queue.task-ranked', RankTask.schema),
  event('queue.places-set', SetPlaces.schema),
  event('queue.place-requested', placeRequest),
  event('queue.place-granted', run),
  event('queue.place-released', z.object({ runId: Id })),
]);
export type QueueEvent = z.infer<typeof QueueEvent>;
