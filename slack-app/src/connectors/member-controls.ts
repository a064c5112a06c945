import { z } from 'zod';
import { DisconnectConnector, Id, IssueConnectorLink, Refusal, SetConnectorToken, TestConnector } from '#contracts';
import type { Context } from '#eventing';
import { Settings } from '#platform';
import type { Modal } from '../cards/config.js';
import { tokenForm } from '../cards/connector-forms.js';
import { trialModal } from '../cards/connector-trial.js';
import { checklistModal, CONNECTOR_ACTIONS } from '../cards/connectors.js';
import { linkModal } from '../cards/watch.js';
import { aboutIn } from '../config/form-values.js';
import { FieldError, type Controls, type Press, type Submission } from '../controls/controls.js';
import { readChecklist } from './connector-list.js';
import { connectorOfMember } from './find.js';

const Connecting = z.object({ connectorId: Id, credentialsId: Id });

async function connect({ user, value }: Press, context: Context): Promise<Modal> {
  const { connector, ref } = await connectorOfMember(value, user, context);
  if (connector.auth === 'none') throw new Refusal('no-sign-in', 'This connector needs no sign-in.');
  if (connector.auth !== 'oauth') return tokenForm(connector, context.get(Settings).addresses.github);
  const link = await context.send(new IssueConnectorLink(ref));
  return linkModal({ ...link, title: `Sign in to ${connector.title}, at ${new URL(connector.url).host}` });
}

async function saveToken({ user, metadata, values }: Submission, context: Context): Promise<Modal> {
  const { connectorId, credentialsId } = aboutIn(Connecting, metadata);
  const { connector, ref } = await connectorOfMember(connectorId, user, context);
  // The form named the address that the token would go to, and whose it would be.
  if (connector.credentialsId !== credentialsId) {
    throw new FieldError(
      'token',
      "This connector's address or sign-in has just changed. Close this and connect again.",
    );
  }
  await context.send(new SetConnectorToken({ ...ref, token: values.token ?? '' })).catch((error: unknown) => {
    throw error instanceof Refusal ? new FieldError('token', error.message) : error;
  });
  return trialModal(connector, await context.send(new TestConnector(ref)), { justSaved: true });
}

/** What any member can do with a connector. */
export const connectorControls: Controls = {
  buttons: {
    [CONNECTOR_ACTIONS.list]: async ({ user }, context) => checklistModal(await readChecklist(user, context)),
    [CONNECTOR_ACTIONS.connect]: connect,
    [CONNECTOR_ACTIONS.test]: async ({ user, value }, context) => {
      const { connector, ref } = await connectorOfMember(value, user, context);
      return trialModal(connector, await context.send(new TestConnector(ref)));
    },
    [CONNECTOR_ACTIONS.disconnect]: async ({ user, value }, context) => {
      await context.send(new DisconnectConnector((await connectorOfMember(value, user, context)).ref));
    },
  },
  forms: { [CONNECTOR_ACTIONS.connect]: saveToken },
};
