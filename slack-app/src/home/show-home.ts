import { z } from 'zod';
import { Id, parseOrRefuse } from '#contracts';
import { Locks, type Context } from '#eventing';
import { plainSections } from '../cards/blocks.js';
import { EXPLANATIONS } from '../people/admission.js';
import { exclusionFor } from '../people/people.js';
import { Slack } from '../slack/slack.js';
import { FRONT, Places, type Place } from './place.js';
import { homeBlocks } from './tabs.js';

const Opened = z.object({ user: Id, tab: z.string() });

/** One at a time for each person, so that an older drawing never replaces a newer one. */
export const refreshHome = (user: string, context: Context): Promise<void> =>
  context.get(Locks).inTurn(`home ${user}`, async () => {
    const [exclusion, place = FRONT] = await Promise.all([
      exclusionFor({ user }, context),
      context.get(Places).find(user),
    ]);
    const blocks = exclusion ? plainSections(EXPLANATIONS[exclusion]) : await homeBlocks(user, place, context);
    const view = { type: 'home', blocks, callback_id: place.tab } as const;
    await context.get(Slack).call(({ views }) => views.publish({ user_id: user, view }));
  });

export async function moveInHome(user: string, move: (from: Place) => Place, { get }: Context): Promise<void> {
  await get(Places).save(user, move((await get(Places).find(user)) ?? FRONT));
}

export async function showHome(event: unknown, context: Context): Promise<void> {
  const { user, tab } = parseOrRefuse(Opened, event, 'app_home_opened event');
  if (tab !== 'home') return;
  await context.get(Places).save(user, FRONT);
  await refreshHome(user, context);
}
