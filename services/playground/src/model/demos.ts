import type { Completion, CompletionRequest } from './completions.js';
import { accessDemo } from './demos/access.js';
import { whoAreYouDemo } from './demos/bots.js';
import { commentDemo, searchIssuesDemo } from './demos/connectors.js';
import { desktopDemo } from './demos/desktop.js';
import { filesDemo } from './demos/files.js';
import { readPageDemo, recallDemo, rememberDemo } from './demos/memory.js';
import { questionDemo } from './demos/questions.js';
import { checkDemo, routineDemo } from './demos/routines.js';
import { steeringDemos } from './demos/steering.js';
import { takeOverDemo } from './demos/take-over.js';
import { heardDemo, stepsDemo } from './demos/threads.js';

/** Something short that the scripted model can show in a bot's thread. */
export interface Demo {
  /** What a person types to see it. */
  example: string;
  asked: RegExp;
  play(request: CompletionRequest): Completion;
}

export const DEMOS: Demo[] = [
  whoAreYouDemo,
  stepsDemo,
  heardDemo,
  ...steeringDemos,
  filesDemo,
  desktopDemo,
  questionDemo,
  takeOverDemo,
  searchIssuesDemo,
  commentDemo,
  accessDemo,
  rememberDemo,
  recallDemo,
  readPageDemo,
  routineDemo,
  checkDemo,
];
