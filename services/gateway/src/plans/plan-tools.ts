import { draftPlan, revisePlan } from './draft-tools.js';
import { proposeAmendment } from './propose-amendment.js';
import { listPlans, readPlan } from './read-tools.js';
import { listSavedPlans, startSavedPlan } from './saved-tools.js';

/** No tool approves a plan or an amendment, does a checkpoint, resolves a note or sets the policy. People do. */
export const stepTools = [readPlan, proposeAmendment];
export const planTools = [draftPlan, revisePlan, listPlans, listSavedPlans, startSavedPlan, ...stepTools];
