import { FindBot, FindOffer, FindPick, ListProjects, payerName, PickModel, RecordPick, Refusal } from '#contracts';
import type { ModelUser } from '#contracts';
import { handler, type Context } from '#eventing';
import { modelPick, pickId } from './deciders.js';
import { offerFor } from './offers.js';

async function requireMayPick({ kind, id }: ModelUser, by: string, { send }: Context): Promise<void> {
  const may =
    kind === 'bot'
      ? (await send(new FindBot({ id })))?.owner === by
      : (await send(new ListProjects({ personId: by }))).some((project) => project.id === id);
  if (!may) throw new Refusal('not-yours', `You have no such ${kind === 'bot' ? 'bot' : 'project'}.`);
}

export const pickHandlers = [
  handler(FindPick, async ({ data }, { store }) => (await store.load(modelPick, pickId(data))) ?? {}),

  handler(FindOffer, async ({ data: { user, by } }, context) => {
    await requireMayPick(user, by, context);
    return offerFor(user, by, context);
  }),

  handler(PickModel, async ({ data: { user, by, pick } }, context) => {
    await requireMayPick(user, by, context);
    const { model, effort } = pick;
    if (model) {
      const { payer, models } = await offerFor(user, by, context);
      const offered = models.find(({ id }) => id === model);
      if (!offered) throw new Refusal('not-offered', `${model} is not offered by ${payerName(payer)}.`);
      if (effort && !offered.efforts.includes(effort)) {
        throw new Refusal('not-offered', `${offered.name} has no ${effort} effort.`);
      }
    }
    await context.store.run(modelPick, new RecordPick(pickId(user), model ? { model, effort, by } : { by }));
    return {};
  }),
];
