import { AUTO, FindPerson, FindProject, Refusal } from '#contracts';
import type { ModelUser, Offer, Payer, PersonView, ProjectView } from '#contracts';
import type { Context } from '#eventing';
import { Settings } from '#platform';
import { choosePayer, type Work } from './choose.js';
import { Copilot } from './copilot.js';
import { billing } from './deciders.js';

async function workOf(
  project: ProjectView | undefined,
  asker: PersonView | undefined,
  { store }: Context,
): Promise<Work> {
  if (project) return { kind: 'project', chosen: await store.load(billing, project.workspaceId) };
  const chosen = await Promise.all((asker?.workspaceIds ?? []).map((id) => store.load(billing, id)));
  return { kind: 'bot', chosenInOwnersWorkspaces: chosen };
}

async function payerFor(user: ModelUser, personId: string, context: Context): Promise<Payer> {
  const { send, get } = context;
  const [asker, project] = await Promise.all([
    send(new FindPerson({ id: personId })),
    user.kind === 'bot' ? undefined : send(new FindProject({ id: user.id })),
  ]);
  if (user.kind !== 'bot' && !project) throw new Refusal('gone', 'That project no longer exists.');
  const kind = choosePayer(await workOf(project, asker, context), { hasProvider: Boolean(get(Settings).model) });
  if (kind === 'provider') return { kind };
  if (kind === 'organisation' && project) return { kind, repo: project.repo };
  if (asker?.github) return { kind: 'seat', personId, login: asker.github.login };
  throw new Refusal('not-signed-in', 'This runs on your Copilot seat, so it needs you to sign in with GitHub.');
}

/** Who would pay for this person's next turn with that agent, and what they offer. */
export async function offerFor(user: ModelUser, personId: string, context: Context): Promise<Offer> {
  const payer = await payerFor(user, personId, context);
  if (payer.kind !== 'provider') return { payer, fallback: AUTO, models: await context.get(Copilot).models(payer) };
  const { name = '', blind } = context.get(Settings).model ?? {};
  return { payer, fallback: name, models: [{ id: name, name, efforts: [], blind }] };
}
