import { waitingCards } from '../approvals/waiting-cards.js';
import { yourBots } from '../bots/bot-list.js';
import { connectorList } from '../connectors/connector-list.js';
import { yourConnections } from '../connections/connection-list.js';
import { endedPlans, needyPlans, openPlans } from '../plan-home/plan-lists.js';
import { projectList } from '../projects/project-list.js';
import { failedRoutines, yourChecks, yourRoutines } from '../routines/routine-lists.js';
import { savedPlans } from '../saved-plans/saved-plan-list.js';
import { latestTasks, needyTasks } from '../tasks/task-lists.js';
import { runningWork } from '../work/running.js';
import { stalls } from '../work/stalls.js';
import { receivedInvitations } from '../workspaces/workspaces-section.js';
import type { HomeList, Rows } from './list.js';

/** What waits on the person, most pressing first. */
const NEEDS_YOU: Rows[] = [waitingCards, needyPlans, needyTasks, receivedInvitations, stalls, failedRoutines];

const needsYou: HomeList = {
  id: 'needs',
  title: 'Needs you',
  empty: 'Nothing needs you.',
  rows: async (user, context) => (await Promise.all(NEEDS_YOU.map((rows) => rows(user, context)))).flat(),
};

/** The lists of each tab, top to bottom. */
export const WORK_LISTS: HomeList[] = [needsYou, runningWork, latestTasks];
export const BOT_LISTS: HomeList[] = [yourBots, yourRoutines, yourChecks];
export const PROJECT_LISTS: HomeList[] = [projectList];
export const PLAN_LISTS: HomeList[] = [openPlans, savedPlans, endedPlans];
export const TOOL_LISTS: HomeList[] = [connectorList, yourConnections];
