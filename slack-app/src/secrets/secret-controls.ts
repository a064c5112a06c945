import { z } from 'zod';
import { ClearSecret, FindProject, Id, ListSecrets, Refusal, SetSecret, unknownProject } from '#contracts';
import type { SecretView } from '#contracts';
import type { Context } from '#eventing';
import { CONFIG_ACTIONS, type Modal } from '../cards/config.js';
import { SECRET_ACTIONS, SECRET_FIELDS, secretForm, SECRETS_A_PAGE, secretsModal } from '../cards/secrets.js';
import { aboutIn } from '../config/form-values.js';
import { FieldError, type Controls, type Submission } from '../controls/controls.js';

const Named = z.object({ projectId: Id, name: z.string() });

function namedIn(value: string): z.infer<typeof Named> {
  const [projectId = '', name = ''] = value.split('.');
  return { projectId, name };
}

/** `at` is a page, or the name whose page to show. */
async function showSecrets(projectId: string, by: string, at: number | string, { send }: Context): Promise<Modal> {
  const secrets = await send(new ListSecrets({ projectId, by }));
  const project = await send(new FindProject({ id: projectId }));
  if (!project) throw unknownProject();
  const place = secrets.findIndex(({ name }) => name === at);
  return secretsModal(project, secrets, typeof at === 'number' ? at : Math.floor(Math.max(0, place) / SECRETS_A_PAGE));
}

async function save({ user: by, metadata, values }: Submission, context: Context): Promise<Modal> {
  const { projectId, name } = aboutIn(Named, metadata);
  const value = [values[SECRET_FIELDS.value], values[SECRET_FIELDS.more]].filter(Boolean).join('\n');
  await context.send(new SetSecret({ projectId, by, name, value })).catch((error: unknown) => {
    throw error instanceof Refusal ? new FieldError(SECRET_FIELDS.value, error.message) : error;
  });
  return showSecrets(projectId, by, name, context);
}

const isSettable = ({ state }: SecretView): boolean => state === 'set' || state === 'unset';

/** The ledger checks who is a member. */
export const secretControls: Controls = {
  buttons: {
    [CONFIG_ACTIONS.secrets]: ({ user, value }, context) => {
      const [projectId = '', page] = value.split('.');
      return showSecrets(projectId, user, Math.max(0, Number.parseInt(page ?? '') || 0), context);
    },
    [SECRET_ACTIONS.edit]: async ({ user: by, value }, context) => {
      const { projectId, name } = namedIn(value);
      const secret = (await context.send(new ListSecrets({ projectId, by }))).find((one) => one.name === name);
      // The list that was pressed is out of date, and the new one says why.
      return secret && isSettable(secret) ? secretForm(projectId, name) : showSecrets(projectId, by, name, context);
    },
    [SECRET_ACTIONS.clear]: async ({ user: by, value }, context) => {
      const { projectId, name } = namedIn(value);
      await context.send(new ClearSecret({ projectId, by, name }));
      return showSecrets(projectId, by, name, context);
    },
  },
  forms: { [SECRET_ACTIONS.save]: save },
};
