import type { KnownBlock } from '@slack/types';
import type { Context } from '#eventing';
import { aboutBlocks } from '../cards/home.js';
import { accountSection } from '../sign-in/account.js';
import { modelsSection } from '../models/models-section.js';
import { usageSection } from '../usage/usage-section.js';
import { workspacesSection } from '../workspaces/workspaces-section.js';
import { writingSection } from '../writing/writing-section.js';
import { workSection } from './work-section.js';

type Section = (user: string, context: Context) => Promise<KnownBlock[]>;

const aboutSection: Section = async () => aboutBlocks();

/** App Home, top to bottom. Each section keeps to its share of Slack's hundred blocks. */
export const SECTIONS: Section[] = [
  aboutSection,
  writingSection,
  accountSection,
  workSection,
  workspacesSection,
  modelsSection,
  usageSection,
];
