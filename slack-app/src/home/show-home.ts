import { z } from 'zod';
import { Id, parseOrRefuse } from '#contracts';
import type { Context } from '#eventing';
import { KeyedQueue } from '#platform';
import { plainSections } from '../cards/blocks.js';
import { EXPLANATIONS } from '../people/admission.js';
import { exclusionFor } from '../people/people.js';
import { Slack } from '../slack/slack.js';
import { SECTIONS } from './sections.js';

const Opened = z.object({ user: Id, tab: z.string() });

/** One at a time for each person, so that an older drawing never replaces a newer one. */
const drawings = new KeyedQueue();

export const refreshHome = (user: string, context: Context): Promise<void> =>
  drawings.run(user, async () => {
    const exclusion = await exclusionFor({ user }, context);
    const blocks = exclusion
      ? plainSections(EXPLANATIONS[exclusion])
      : (await Promise.all(SECTIONS.map((section) => section(user, context)))).flat();
    await context.get(Slack).call(({ views }) => views.publish({ user_id: user, view: { type: 'home', blocks } }));
  });

export async function showHome(event: unknown, context: Context): Promise<void> {
  const { user, tab } = parseOrRefuse(Opened, event, 'app_home_opened event');
  if (tab === 'home') await refreshHome(user, context);
}
