import type { Turn } from '#contracts';
import type { Context } from '#eventing';
import { accessInstructions } from '../access/mode.js';
import { aboutArtifacts } from '../artifacts/about-artifacts.js';
import { screenInstructions } from '../desktop/computer-tool.js';
import { configInstructions } from '../config/config-instructions.js';
import { contextInstructions } from '../context/context-tools.js';
import { memoryInstructions } from '../memory/memory-instructions.js';
import { planInstructions } from '../plans/plan-instructions.js';
import { jobGuidance } from '../repo/job-guidance.js';
import { repoInstructions } from '../repo/repo-instructions.js';
import { aboutGitHub } from '../tools/github-side.js';
import { openTasksInstructions } from '../tools/join-task.js';
import { webInstructions } from '../web/web-tools.js';
import { ownersInstructions } from './owners-instructions.js';
import { aboutRuns, newsOfChecks } from './routines.js';
import { aboutStack } from './stack.js';
import { aboutFiles, aboutPlanThread, aboutTaskThread } from './task-thread.js';

/** A paragraph of instructions that only some turns get. */
export type Addition = (turn: Turn, context: Context) => Promise<string | undefined> | string | undefined;

export const ADDITIONS: Addition[] = [
  ownersInstructions,
  accessInstructions,
  memoryInstructions,
  webInstructions,
  screenInstructions,
  aboutStack,
  aboutRuns,
  newsOfChecks,
  configInstructions,
  repoInstructions,
  jobGuidance,
  contextInstructions,
  openTasksInstructions,
  planInstructions,
  aboutArtifacts,
  aboutTaskThread,
  aboutPlanThread,
  aboutFiles,
  aboutGitHub,
];
