import type { Button } from '@slack/types';
import type { ProjectView } from '#contracts';
import type { Context } from '#eventing';
import { configButton } from '../cards/config.js';
import { policyButton } from '../cards/policy-form.js';
import { subscriptionsButton } from '../cards/subscriptions.js';
import { contextButton } from '../cards/watch.js';

export type ProjectRowButton = (
  project: ProjectView,
  user: string,
  context: Context,
) => Promise<Button | undefined> | Button | undefined;

/** What other parts of the app add to each project's row in App Home. Their handlers must check who is a member. */
export const projectRowButtons: ProjectRowButton[] = [configButton, contextButton, subscriptionsButton, policyButton];
