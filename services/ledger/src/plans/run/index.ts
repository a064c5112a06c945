import { reportOnStep } from './report-on-step.js';
import { revisePlans } from './revision.reactors.js';
import { runPlans, stopOrphanedPlans } from './run.reactors.js';

export const planRunProviders = [runPlans, revisePlans, stopOrphanedPlans, reportOnStep];
