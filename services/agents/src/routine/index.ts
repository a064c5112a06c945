import { beginDueRuns, beginHeldRuns } from './begin-runs.js';
import { replanAfterLeaps } from './replan.js';
import { routineHandlers } from './routine.handlers.js';
import { routineQueries } from './routine.queries.js';
import { RoutineRows } from './routine.rows.js';
import { endOverdueRuns } from './run-limit.js';
import { followRuns, launchRuns } from './run.reactors.js';

export const routineProviders = [
  ...routineHandlers,
  ...routineQueries,
  RoutineRows,
  beginDueRuns,
  beginHeldRuns,
  endOverdueRuns,
  replanAfterLeaps,
  launchRuns,
  followRuns,
];
