import type { Page } from '#contracts';
import { contextPage, reportPage } from '../context/context-page.js';
import { planPage } from '../plans/plan-page.js';
import { screenPage } from '../screens/screen-page.js';
import { findBot, findConversation, findTask } from '../screens/subjects.js';
import type { PageKind } from './kind.js';

export const KINDS: Record<Page['kind'], PageKind> = {
  bot: screenPage(findBot),
  conversation: screenPage(findConversation),
  task: screenPage(findTask),
  project: contextPage,
  report: reportPage,
  plan: planPage,
};
