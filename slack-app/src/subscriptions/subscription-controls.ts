import { randomUUID } from 'node:crypto';
import type { ModalView } from '@slack/types';
import { z } from 'zod';
import { AddSubscription, FindSubscription, FindTimeZone, Id, ListProjects, ListSubscriptions } from '#contracts';
import { ListUsableConnectors, OrderSubscription, Refusal, SubscriptionField, SubscriptionKind } from '#contracts';
import { SubscriptionOrder, unknownProject, type ConnectorPreset, type ProjectView } from '#contracts';
import type { Context } from '#eventing';
import { noConnectorModal, subscriptionForm } from '../cards/subscription-forms.js';
import { addAction, orderAction, SUBSCRIPTION_ACTIONS, subscriptionsModal } from '../cards/subscriptions.js';
import { aboutIn } from '../config/form-values.js';
import { FieldError, type Controls, type Press, type Submission } from '../controls/controls.js';

const About = z.object({ subscriptionId: Id, projectId: Id, kind: SubscriptionKind });

const PRESETS: Record<Exclude<SubscriptionKind, 'schedule'>, ConnectorPreset> = {
  ci: 'github-actions',
  'github-issues': 'github',
  'jira-issues': 'jira',
};

async function theirs(projectId: string, personId: string, { send }: Context): Promise<ProjectView> {
  const project = (await send(new ListProjects({ personId }))).find(({ id }) => id === projectId);
  if (!project) throw unknownProject();
  return project;
}

const show = async (projectId: string, by: string, context: Context): Promise<ModalView> =>
  subscriptionsModal(
    await theirs(projectId, by, context),
    await context.send(new ListSubscriptions({ projectId, by })),
  );

const adding =
  (kind: SubscriptionKind) =>
  async ({ user: personId, value: projectId }: Press, context: Context): Promise<ModalView> => {
    const project = await theirs(projectId, personId, context);
    const about = { subscriptionId: randomUUID(), projectId, kind };
    const zone = await context.send(new FindTimeZone({ personId }));
    if (kind === 'schedule') return subscriptionForm(about, { connectors: [], zone });
    const usable = (await context.send(new ListUsableConnectors({ projectId, personId }))).connectors;
    // One that was added by its URL may have the same tools.
    const fitting = [PRESETS[kind], undefined].flatMap((preset) => usable.filter((one) => one.preset === preset));
    if (!fitting.length) return noConnectorModal(project, PRESETS[kind]);
    return subscriptionForm(about, { connectors: fitting.map(({ name }) => name), zone });
  };

const giving =
  (order: SubscriptionOrder) =>
  async ({ user: by, value: id }: Press, context: Context): Promise<ModalView> => {
    await context.send(new OrderSubscription({ subscriptionId: id, by, order }));
    return show((await context.send(new FindSubscription({ id })))?.projectId ?? '', by, context);
  };

async function save({ user: by, metadata, values }: Submission, context: Context): Promise<ModalView> {
  const about = aboutIn(About, metadata);
  const fields = Object.fromEntries(SubscriptionField.options.map((field) => [field, values[field]]));
  await context.send(new AddSubscription({ ...about, by, fields })).catch((error: unknown) => {
    const field = error instanceof Refusal && /^bad-(\w+)$/.exec(error.code)?.[1];
    throw field && field in values ? new FieldError(field, error.message) : error;
  });
  return show(about.projectId, by, context);
}

export const subscriptionControls: Controls = {
  buttons: {
    [SUBSCRIPTION_ACTIONS.open]: ({ user, value }, context) => show(value, user, context),
    ...Object.fromEntries(SubscriptionKind.options.map((kind) => [addAction(kind), adding(kind)])),
    ...Object.fromEntries(SubscriptionOrder.options.map((order) => [orderAction(order), giving(order)])),
  },
  forms: { [SUBSCRIPTION_ACTIONS.save]: save },
};
