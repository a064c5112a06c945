import type { KnownBlock } from '@slack/types';
import type { Context } from '#eventing';
import { aboutBlocks } from '../cards/home.js';
import { accountSection } from '../sign-in/account.js';
import { modelsSection } from '../models/models-section.js';
import { usageSection } from '../usage/usage-section.js';
import { workspacesSection } from '../workspaces/workspaces-section.js';
import { writingSection } from '../writing/writing-section.js';
import { BOT_LISTS, NEEDS_YOU } from './lists.js';
import { workSection } from './work-section.js';

type Section = (user: string, context: Context) => Promise<KnownBlock[]>;

const aboutSection: Section = async () => aboutBlocks();

const listsSection: Section = async (user, context) => {
  const lists = [...NEEDS_YOU.map((rows) => ({ rows, footer: undefined })), ...BOT_LISTS];
  const blocks: KnownBlock[] = [];
  for (const { rows, footer } of lists) {
    for (const row of (await rows(user, context)).slice(0, 5)) blocks.push(...(await row()));
    if (footer) blocks.push(footer);
  }
  return blocks;
};

/** App Home, top to bottom. Each section keeps to its share of Slack's hundred blocks. */
export const SECTIONS: Section[] = [
  aboutSection,
  writingSection,
  accountSection,
  workSection,
  listsSection,
  workspacesSection,
  modelsSection,
  usageSection,
];
