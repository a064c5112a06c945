import { Module } from '@nestjs/common';
import { BindChannel, CreateProject, ReleasePlace, RequestPlace } from '#contracts';
import { handlersFor } from '#eventing';
import { artifactProviders } from './artifacts/artifacts.handlers.js';
import { tellEngineersOfRemarks } from './artifacts/tell-engineers.js';
import { attentionProviders } from './attention/attention.handlers.js';
import { configProviders } from './config/index.js';
import { contextProviders } from './context/context.handlers.js';
import { followThroughProviders } from './follow-through/index.js';
import { handoffHandlers } from './handoff/handoff.handlers.js';
import { tellCoordinatorOfHandoffs } from './handoff/handoff.reactors.js';
import { historyProviders } from './history/history.queries.js';
import { followCardsOnTasks, runJobs } from './job/job.reactors.js';
import { countPausedJobs, resumeJobsOnANewDay, resumeJobsWhenCapsChange } from './job/paused-jobs.js';
import { queue } from './job/queue.js';
import { steerEngineer } from './job/steer.handlers.js';
import { LedgerRows } from './ledger.rows.js';
import { mentionProviders } from './mention/mention.handlers.js';
import { ordersProviders } from './orders/index.js';
import { planProviders } from './plans/index.js';
import { deletionProviders } from './project/deletion.js';
import { project } from './project/project.js';
import { projectQueries } from './project/project.queries.js';
import { registryProviders } from './project/registry.handlers.js';
import { removalHandlers } from './removal/removal.handlers.js';
import { dropRemovedMembers } from './removal/removal.reactors.js';
import { savedPlanProviders } from './saved-plans/saved-plan.handlers.js';
import { taskSearchProviders } from './search/task-search.js';
import { secretProviders } from './secrets/index.js';
import { subscriptionProviders } from './subscriptions/index.js';
import { outsidePushProviders } from './task/outside-pushes.js';
import { taskActions } from './task/task.actions.js';
import { task, taskCommands } from './task/task.js';
import { taskQueries } from './task/task.queries.js';

@Module({
  providers: [
    ...handlersFor(project, [CreateProject, BindChannel]),
    ...handlersFor(queue, [RequestPlace, ReleasePlace]),
    ...handlersFor(task, taskCommands),
    ...projectQueries,
    ...registryProviders,
    ...deletionProviders,
    ...configProviders,
    ...contextProviders,
    ...artifactProviders,
    ...secretProviders,
    ...savedPlanProviders,
    ...subscriptionProviders,
    ...planProviders,
    ...taskActions,
    ...outsidePushProviders,
    ...followThroughProviders,
    ...taskQueries,
    ...taskSearchProviders,
    ...handoffHandlers,
    ...historyProviders,
    ...attentionProviders,
    ...mentionProviders,
    ...ordersProviders,
    ...removalHandlers,
    LedgerRows,
    dropRemovedMembers,
    runJobs,
    steerEngineer,
    tellEngineersOfRemarks,
    resumeJobsWhenCapsChange,
    resumeJobsOnANewDay,
    countPausedJobs,
    followCardsOnTasks,
    tellCoordinatorOfHandoffs,
  ],
})
export class LedgerModule {}
