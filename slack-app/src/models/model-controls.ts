import type { ModalView } from '@slack/types';
import { ChooseBilling, FindBilling, FindOffer, FindPick, ListProjects, ListWorkspaces, ModelUser } from '#contracts';
import { parseOrRefuse, PayerKind, PickModel, Refusal } from '#contracts';
import type { Context } from '#eventing';
import { CHOICE, DEFAULT, effortModal, modelModal, MODELS, payerModal, projectModal } from '../cards/models.js';
import type { Controls, Submission } from '../controls/controls.js';

function userIn(key = ''): ModelUser {
  const [kind, id] = key.split(':');
  return parseOrRefuse(ModelUser, { kind, id }, 'choice');
}

const choiceIn = ({ values }: Submission): string | undefined =>
  values[CHOICE] === DEFAULT ? undefined : values[CHOICE];

async function askForModel(user: ModelUser, by: string, { send }: Context): Promise<ModalView> {
  const [offer, pick] = await Promise.all([send(new FindOffer({ user, by })), send(new FindPick(user))]);
  return modelModal(user, offer, pick);
}

export const modelControls: Controls = {
  buttons: {
    async [MODELS.payer]({ user, value: workspaceId }, { send }) {
      const workspaces = await send(new ListWorkspaces({ personId: user }));
      if (!workspaces.some(({ id }) => id === workspaceId)) throw new Refusal('gone', 'You have no such workspace.');
      const billing = await send(new FindBilling({ workspaceId }));
      if (!billing.choices.length) throw new Refusal('no-payer', 'Neither GitHub nor a provider is set up here.');
      return payerModal(workspaceId, billing);
    },

    async [MODELS.project]({ user, value }, { send }) {
      const projects = (await send(new ListProjects({ personId: user }))).filter((one) => one.workspaceId === value);
      if (!projects.length) throw new Refusal('gone', 'You have no project in that workspace.');
      return projectModal(projects);
    },

    [MODELS.model]: ({ user, value }, context) => askForModel(userIn(value), user, context),
  },

  forms: {
    async [MODELS.payer]({ user, metadata, values }, { send }) {
      const kind = parseOrRefuse(PayerKind, values[CHOICE], 'payer');
      await send(new ChooseBilling({ workspaceId: metadata, kind, by: user }));
    },

    [MODELS.project]: ({ user, values }, context) => askForModel(userIn(values[CHOICE]), user, context),

    /** Saved at once, with the old effort if the new model has it, so closing the next form loses nothing. */
    async [MODELS.model](submission, { send }) {
      const [user, by, model] = [userIn(submission.metadata), submission.user, choiceIn(submission)];
      const [{ models }, before] = await Promise.all([send(new FindOffer({ user, by })), send(new FindPick(user))]);
      const offered = models.find(({ id }) => id === model);
      const effort = offered?.efforts.find((one) => one === before.effort);
      await send(new PickModel({ user, by, pick: { model, effort } }));
      return offered?.efforts.length ? effortModal(user, offered, effort) : undefined;
    },

    async [MODELS.effort](submission, { send }) {
      const { metadata, user: by } = submission;
      const model = metadata.split(':').slice(2).join(':');
      await send(new PickModel({ user: userIn(metadata), by, pick: { model, effort: choiceIn(submission) } }));
    },
  },
};
