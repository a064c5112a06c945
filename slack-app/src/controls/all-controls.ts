import { accessControls } from '../access/access-controls.js';
import { approvalControls } from '../approvals/approval-controls.js';
import { takeOverControls } from '../approvals/screen-cards.js';
import { botControls } from '../bots/bot-controls.js';
import { connectionControls } from '../connections/connection-controls.js';
import { configControls } from '../config/config-controls.js';
import { callLogControls } from '../connectors/call-log.js';
import { connectorControls } from '../connectors/member-controls.js';
import { catalogControls } from '../connectors/owner-controls.js';
import { healthControls } from '../health/health-controls.js';
import { historyControls } from '../history/why-command.js';
import { homeControls } from '../home/home-controls.js';
import { noteControls } from '../memory/note-controls.js';
import { pageControls } from '../pages/page-controls.js';
import { amendmentControls } from '../plans/amendment-controls.js';
import { checkpointControls } from '../plans/checkpoint-controls.js';
import { planNoteControls } from '../plans/note-controls.js';
import { planControls } from '../plans/plan-controls.js';
import { policyControls } from '../plan-home/policy-controls.js';
import { projectControls } from '../projects/project-controls.js';
import { questionControls } from '../questions/question-controls.js';
import { routineControls } from '../routines/routine-controls.js';
import { savedPlanControls } from '../saved-plans/saved-plan-controls.js';
import { secretControls } from '../secrets/secret-controls.js';
import { accountControls } from '../sign-in/account.js';
import { modelControls } from '../models/model-controls.js';
import { subscriptionControls } from '../subscriptions/subscription-controls.js';
import { taskControls } from '../tasks/task-controls.js';
import { usageControls } from '../usage/usage-controls.js';
import { runningControls } from '../work/running.js';
import { stallControls } from '../work/stalls.js';
import { approvalSettingsControls } from '../workspaces/approval-settings.js';
import { workspaceControls } from '../workspaces/workspace-controls.js';
import type { Controls } from './controls.js';

export const ALL_CONTROLS: Controls[] = [
  homeControls,
  taskControls,
  planControls,
  planNoteControls,
  amendmentControls,
  checkpointControls,
  historyControls,
  healthControls,
  stallControls,
  runningControls,
  accountControls,
  botControls,
  projectControls,
  workspaceControls,
  modelControls,
  usageControls,
  approvalControls,
  approvalSettingsControls,
  questionControls,
  takeOverControls,
  accessControls,
  connectionControls,
  noteControls,
  pageControls,
  savedPlanControls,
  policyControls,
  routineControls,
  subscriptionControls,
  configControls,
  catalogControls,
  connectorControls,
  callLogControls,
  secretControls,
];
