import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { AddConnector, AddPreset, ConnectorPreset, DeleteConnector, EditConnector, Id } from '#contracts';
import { ListConnectorAccess, ListWorkspaces, OAUTH_CALLBACK_PATH, parseOrRefuse, Refusal } from '#contracts';
import { SetOAuthClientSecret, type Connector, type ConnectorRef, type WorkspaceView } from '#contracts';
import type { Context } from '#eventing';
import { Settings } from '#platform';
import type { Modal } from '../cards/config.js';
import { BY_URL, editConnectorForm, googleForm, newConnectorForm } from '../cards/connector-forms.js';
import { pickServiceForm, type Adding } from '../cards/connector-forms.js';
import { CONNECTOR_ACTIONS, savedModal } from '../cards/connectors.js';
import { aboutIn } from '../config/form-values.js';
import { FieldError, type Controls, type Press, type Submission } from '../controls/controls.js';
import { readChecklist } from './connector-list.js';
import { connectorOfMember } from './find.js';
import { clientSecretFrom, settingsFrom, underField } from './settings-form.js';

const AboutAdding = z.object({ requestId: Id, workspaceId: Id });
const AboutEditing = z.object({ connectorId: Id, basedOn: z.string() });
const Service = z.enum([...ConnectorPreset.options, BY_URL]);

const callbackUrl = ({ get }: Context): string => get(Settings).publicUrl + OAUTH_CALLBACK_PATH;

/** So that nobody fills in a form in vain. The service checks again. */
async function ownedBy(user: string, { send }: Context, only?: string): Promise<[WorkspaceView, ...WorkspaceView[]]> {
  const theirs = await send(new ListWorkspaces({ personId: user }));
  const [first, ...rest] = theirs.filter(({ id, owner }) => owner === user && (!only || id === only));
  if (first) return [first, ...rest];
  const advice = theirs.length ? '' : ' Create one under Settings in my Home tab.';
  throw new Refusal('not-the-owner', `Only a workspace's owner can add or change its connectors.${advice}`);
}

async function finish(
  saved: Connector[],
  { by, secret, voided }: { by: string; secret?: string; voided?: boolean },
  context: Context,
): Promise<Modal> {
  for (const { id: connectorId, workspaceId } of saved) {
    if (secret) await context.send(new SetOAuthClientSecret({ workspaceId, connectorId, by, secret }));
  }
  const entries = (await readChecklist(by, context)).filter(
    (entry) => entry.state !== 'not-defined' && saved.some(({ id }) => id === entry.connector.id),
  );
  return savedModal(entries, { voided });
}

async function begin(service: z.infer<typeof Service>, adding: Adding, by: string, context: Context): Promise<Modal> {
  if (service === BY_URL) return newConnectorForm(adding, callbackUrl(context));
  if (service === 'google-workspace') return googleForm(adding, callbackUrl(context));
  return finish(await context.send(new AddPreset({ ...adding, by, preset: service })), { by }, context);
}

async function define({ user, value }: Press, context: Context): Promise<Modal> {
  const [wanted, name = ''] = value.split('/');
  const [{ id: workspaceId }] = await ownedBy(user, context, wanted);
  const isGoogle = /^google-(drive|docs|sheets|slides|calendar)$/.test(name);
  const service = isGoogle ? 'google-workspace' : (ConnectorPreset.safeParse(name).data ?? BY_URL);
  return begin(service, { requestId: randomUUID(), workspaceId, name }, user, context);
}

async function pickService({ user, metadata, values }: Submission, context: Context): Promise<Modal> {
  const about = aboutIn(AboutAdding, metadata);
  const adding = { ...about, workspaceId: values.workspace ?? about.workspaceId };
  return begin(parseOrRefuse(Service, values.service, 'service'), adding, user, context).catch((error: unknown) => {
    throw error instanceof Refusal ? new FieldError('service', error.message) : error;
  });
}

async function saveGoogle({ user: by, metadata, values }: Submission, context: Context): Promise<Modal> {
  const secret = clientSecretFrom(values);
  const request = { ...aboutIn(AboutAdding, metadata), by, clientId: values.clientId };
  const added = await context.send(new AddPreset({ ...request, preset: 'google-workspace' })).catch(underField(values));
  return finish(added, { by, secret }, context);
}

async function saveNew({ user: by, metadata, values }: Submission, context: Context): Promise<Modal> {
  const { name } = values;
  if (!name) throw new FieldError('name', 'Give it a name.');
  const [settings, secret] = [settingsFrom(values, name), clientSecretFrom(values)];
  const request = { ...aboutIn(AboutAdding, metadata), by, name, settings };
  return finish([await context.send(new AddConnector(request)).catch(underField(values))], { by, secret }, context);
}

async function hasClientSecret(
  { by: personId, ...ref }: ConnectorRef & { by: string },
  { send }: Context,
): Promise<boolean> {
  const [access] = await send(new ListConnectorAccess({ personId, connectors: [ref] }));
  return access?.hasClientSecret ?? false;
}

async function edit({ user, value }: Press, context: Context): Promise<Modal> {
  const { connector, ref } = await connectorOfMember(value, user, context);
  await ownedBy(user, context, connector.workspaceId);
  return editConnectorForm(connector, callbackUrl(context), await hasClientSecret(ref, context));
}

async function saveEdit({ user: by, metadata, values }: Submission, context: Context): Promise<Modal> {
  const { connectorId, basedOn } = aboutIn(AboutEditing, metadata);
  const { connector: before, ref } = await connectorOfMember(connectorId, by, context);
  const [settings, secret] = [settingsFrom(values, before.name), clientSecretFrom(values)];
  const movesClient = settings.auth === 'oauth' && settings.clientId === before.clientId && settings.url !== before.url;
  if (movesClient && !secret && (await hasClientSecret(ref, context))) {
    throw new FieldError('clientSecret', 'The saved secret does not follow to another URL. Give it again.');
  }
  const after = await context.send(new EditConnector({ ...ref, settings, basedOn })).catch(underField(values));
  const voided = before.auth !== 'none' && after.auth !== 'none' && after.credentialsId !== before.credentialsId;
  return finish([after], { by, secret, voided }, context);
}

export const catalogControls: Controls = {
  buttons: {
    [CONNECTOR_ACTIONS.add]: async ({ user }, context) => {
      const owned = await ownedBy(user, context);
      return pickServiceForm({ requestId: randomUUID(), workspaceId: owned[0].id }, owned);
    },
    [CONNECTOR_ACTIONS.define]: define,
    [CONNECTOR_ACTIONS.edit]: edit,
    [CONNECTOR_ACTIONS.delete]: async ({ user, value }, context) => {
      await context.send(new DeleteConnector((await connectorOfMember(value, user, context)).ref));
    },
  },
  forms: {
    [CONNECTOR_ACTIONS.add]: pickService,
    [CONNECTOR_ACTIONS.saveGoogle]: saveGoogle,
    [CONNECTOR_ACTIONS.saveNew]: saveNew,
    [CONNECTOR_ACTIONS.edit]: saveEdit,
  },
};
