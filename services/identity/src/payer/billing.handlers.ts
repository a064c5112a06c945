import { CheckRepoAccess, ChooseBilling, FindBilling, ListProjects, ListWorkspaces } from '#contracts';
import { MintCopilotToken, PayerKind, RecordBilling, Refusal } from '#contracts';
import { handler, type Context } from '#eventing';
import { Settings } from '#platform';
import { choosePayer } from './choose.js';
import { billing } from './deciders.js';

const choicesWith = ({ model, github }: Settings): PayerKind[] =>
  PayerKind.options.filter((kind) => (kind === 'provider' ? model : github));

/** Only GitHub knows whether the organisation can pay, so a token is asked for, for each of the workspace's repos. */
async function checkOrganisation(workspaceId: string, personId: string, { send }: Context): Promise<void> {
  const projects = (await send(new ListProjects({ personId }))).filter((one) => one.workspaceId === workspaceId);
  if (!projects.length) {
    throw new Refusal(
      'no-project',
      "The organisation that pays is the owner of a project's repo, so add a project first.",
    );
  }
  for (const repo of new Set(projects.map((project) => project.repo))) {
    if (!(await send(new CheckRepoAccess({ repo, personId }))).canWrite) {
      throw new Refusal('read-only', `To bill its organisation, you need write access to ${repo}.`);
    }
    await send(new MintCopilotToken({ repo }));
  }
}

export const billingHandlers = [
  handler(FindBilling, async ({ data: { workspaceId } }, { store, get }) => {
    const settings = get(Settings);
    const chosen = await store.load(billing, workspaceId);
    const kind = choosePayer({ kind: 'project', chosen }, { hasProvider: Boolean(settings.model) });
    return { kind, choices: choicesWith(settings) };
  }),

  handler(ChooseBilling, async ({ data: { workspaceId, kind, by } }, context) => {
    const workspaces = await context.send(new ListWorkspaces({ personId: by }));
    if (!workspaces.some(({ id, owner }) => id === workspaceId && owner === by)) {
      throw new Refusal('not-the-owner', "Only a workspace's owner can choose who pays.");
    }
    if (!choicesWith(context.get(Settings)).includes(kind)) {
      const fix = kind === 'provider' ? 'set ADJUTANT_MODEL_URL' : 'run `adjutant setup`';
      throw new Refusal('payer-unavailable', `That is not set up here. Ask whoever runs Adjutant to ${fix}.`);
    }
    if (kind === 'organisation') await checkOrganisation(workspaceId, by, context);
    await context.store.run(billing, new RecordBilling(workspaceId, { kind, by }));
    return {};
  }),
];
