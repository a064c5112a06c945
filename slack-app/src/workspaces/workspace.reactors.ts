import { FindPerson, FindWorkspace, idFrom, type Invitee, type WorkspaceView } from '#contracts';
import { reactor, type Context, type Recorded } from '#eventing';
import { KeyedQueue, logger, messageOf } from '#platform';
import { closedInvitationCard, invitationCard, removalNotice } from '../cards/workspaces.js';
import { refreshHome } from '../home/show-home.js';
import { Outbox } from '../outbox/outbox.js';
import { refusalOf } from '../slack/failures.js';
import { invitationsFor } from './workspaces-section.js';

const log = logger('slack');

/** An invitation, its withdrawal and the person's sign-in can come at once, and each writes the same message. */
const messages = new KeyedQueue();

const invitationPostId = (invitationId: string, person: string): string => idFrom('invitation', invitationId, person);

async function loadWorkspace(id: string, { send }: Context): Promise<WorkspaceView> {
  const workspace = await send(new FindWorkspace({ id }));
  if (!workspace) throw new Error(`There is no workspace ${id}`);
  return workspace;
}

const personBehind = async (to: Invitee, { send }: Context): Promise<string | undefined> =>
  to.kind === 'person' ? to.id : (await send(new FindPerson({ githubId: to.id })))?.id;

/** Slack will never take a message for a deactivated account, and that must not hold up the workspace's other news. */
function unlessRefused(error: unknown): void {
  if (!refusalOf(error)) throw error;
  log.warn({ code: refusalOf(error) }, 'Slack refused a message about a workspace');
}

/** Home is drawn anyway when it is next opened, so a failure loses nothing. */
async function redraw(people: string[], context: Context): Promise<void> {
  for (const person of people) {
    await refreshHome(person, context).catch((error: unknown) =>
      log.info({ person }, `App Home was not drawn again: ${messageOf(error)}`),
    );
  }
}

async function sendInvitations(person: string, context: Context): Promise<void> {
  const outbox = context.get(Outbox);
  const invited = await messages.run(person, async () => {
    const invitations = await invitationsFor(person, context);
    for (const invitation of invitations) {
      const id = invitationPostId(invitation.invitationId, person);
      if (await outbox.find(id)) continue;
      await outbox
        .directTo(person)
        .then((to) => outbox.postOnce(id, to, [invitationCard(invitation)]))
        .catch(unlessRefused);
    }
    return invitations.length > 0;
  });
  if (invited) await redraw([person], context);
}

export const sendWorkspaceNews = reactor('send-workspace-news', {
  'person.signed-in': ({ streamId }, context) => sendInvitations(streamId, context),

  'workspace.invited': async ({ data }, context) => {
    const person = await personBehind(data.to, context);
    if (person) await sendInvitations(person, context);
  },

  'workspace.invitation-closed': async ({ streamId, data: { invitationId, to, outcome } }, context) => {
    const person = await personBehind(to, context);
    if (!person) return;
    const outbox = context.get(Outbox);
    const card = closedInvitationCard(await loadWorkspace(streamId, context), outcome);
    await messages.run(person, async () => {
      const id = invitationPostId(invitationId, person);
      const posted = await outbox.find(id);
      if (posted) await outbox.show(id, posted.to, [card]).catch(unlessRefused);
    });
    await redraw([person], context);
  },

  'workspace.member-removed': async ({ id, streamId, data: { personId, by } }, context) => {
    const outbox = context.get(Outbox);
    const workspace = await loadWorkspace(streamId, context);
    if (by !== personId && !workspace.members.includes(personId)) {
      await outbox
        .directTo(personId)
        .then((to) => outbox.postOnce(idFrom('removal', id), to, [removalNotice(workspace)]))
        .catch(unlessRefused);
    }
    await redraw([personId], context);
  },
});

const redrawMembers = async ({ streamId }: Recorded, context: Context): Promise<void> =>
  redraw((await loadWorkspace(streamId, context)).members, context);

/** Apart from the messages, because a large workspace takes a while under Slack's rate limit. */
export const redrawHomesOfMembers = reactor('redraw-homes-of-members', {
  'workspace.member-added': redrawMembers,
  'workspace.member-removed': redrawMembers,
});
