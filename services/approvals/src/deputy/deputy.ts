import { JsonContains } from 'typeorm';
import { CheckRepoAccess, deputisedIn, ListDeputyCards, ListWorkspaceProjects, ListWorkspaces } from '#contracts';
import { NOT_THE_APPROVER, OpenCardAs, Refusal, type Approval, type ProjectView } from '#contracts';
import { handler, type Context } from '#eventing';
import { approval } from '../approval.js';
import { ApprovalRow, ApprovalRows } from '../approval.rows.js';
import { projectOf } from '../task-grant/standing.js';

export async function mayPush(personId: string, repo: string, { send }: Context): Promise<boolean> {
  try {
    return (await send(new CheckRepoAccess({ repo, personId }))).canWrite;
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}

const notTheirs = (): Refusal => new Refusal('not-the-approver', NOT_THE_APPROVER);

export async function checkIsDeputy(personId: string, card: Approval, context: Context): Promise<void> {
  const projectId = deputisedIn(card);
  const project = projectId === undefined ? undefined : await projectOf(projectId, context);
  if (!project?.workspace.deputies?.includes(personId)) throw notTheirs();
  if (await mayPush(personId, project.repo, context)) return;
  throw new Refusal(
    'may-not-push',
    `A deputy must be signed in with a GitHub account that can push to ${project.repo}.`,
  );
}

const openCardAs = handler(OpenCardAs, async ({ data: { id, personId } }, context) => {
  const card = await context.store.load(approval, id);
  if (!card) throw notTheirs();
  if (card.turn.requester !== personId) await checkIsDeputy(personId, card, context);
  return { id, ...card };
});

async function waitingIn(
  { id: projectId, repo }: ProjectView,
  deputy: string,
  context: Context,
): Promise<ApprovalRow[]> {
  const rows = await context.get(ApprovalRows).current();
  const where = { status: 'pending', state: JsonContains({ turn: { agent: { projectId } } }) };
  const cards = (await rows.findBy(ApprovalRow, where)).filter(
    (row) => row.approver !== deputy && deputisedIn(row.state),
  );
  // App Home must still be drawn while GitHub is down.
  return cards.length && (await mayPush(deputy, repo, context).catch(() => false)) ? cards : [];
}

const listDeputyCards = handler(ListDeputyCards, async ({ data: { deputy } }, context) => {
  const { send } = context;
  const workspaces = (await send(new ListWorkspaces({ personId: deputy }))).filter(({ deputies }) =>
    deputies?.includes(deputy),
  );
  const projects = await Promise.all(workspaces.map(({ id }) => send(new ListWorkspaceProjects({ workspaceId: id }))));
  const cards = await Promise.all(projects.flat().map((project) => waitingIn(project, deputy, context)));
  return cards
    .flat()
    .sort((one, other) => one.sequence - other.sequence)
    .map(({ id }) => id);
});

export const deputyQueries = [openCardAs, listDeputyCards];
