import type { ModalView } from '@slack/types';
import { z } from 'zod';
import { AnswerProposal, ChooseStack, Id, ListTemplates, ReadProjectConfig, Refusal, SaveSettings } from '#contracts';
import type { TemplateView } from '#contracts';
import type { Context } from '#eventing';
import { Settings } from '#platform';
import { AS_IN_FILE, NONE, serviceField, servicesForm } from '../cards/config-forms.js';
import { settingsForm, templateForm, yamlField } from '../cards/config-forms.js';
import { CONFIG_ACTIONS } from '../cards/config.js';
import { FieldError, type Controls, type Press, type Submission } from '../controls/controls.js';
import { aboutIn, sourceFrom, yamlFrom } from './form-values.js';
import { showConfig } from './show-config.js';

const Editing = z.object({ projectId: Id, version: z.number(), edges: z.array(z.array(z.string())) });
const Picking = z.object({ projectId: Id, basedOn: z.string() });

async function saveYaml({ user: by, metadata, values }: Submission, context: Context): Promise<ModalView> {
  const { projectId, version, edges } = aboutIn(Editing, metadata);
  const text = yamlFrom(version, edges, values);
  try {
    await context.send(new SaveSettings({ projectId, by, text, basedOn: version }));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.code !== 'settings-changed') throw new FieldError(yamlField(version, 0), error.message);
    return settingsForm(projectId, (await context.send(new ReadProjectConfig({ projectId, by }))).settings, text);
  }
  return showConfig(projectId, by, false, context);
}

/** A refusal goes under the field whose key it names, or else under the first. */
async function choose(order: ChooseStack, fields: [string, ...string[]], context: Context): Promise<ModalView> {
  await context.send(order).catch((error: unknown) => {
    if (!(error instanceof Refusal)) throw error;
    const named = /\bservices\.[\w-]+/.exec(error.message)?.[0];
    const advice = error.code === 'settings-changed' ? ' Close this, and look at them again.' : '';
    throw new FieldError(fields.find((field) => field === named) ?? fields[0], error.message + advice);
  });
  return showConfig(order.data.projectId, order.data.by, false, context);
}

async function findTemplate(name: string | undefined, { send }: Context): Promise<TemplateView> {
  const template = (await send(new ListTemplates({}))).templates.find((one) => one.name === name);
  if (!template) throw new Refusal('unknown-template', 'That template is no longer in the catalogue.');
  return template;
}

async function templatePicked({ user: by, metadata, values }: Submission, context: Context): Promise<ModalView> {
  const about = aboutIn(Picking, metadata);
  if (values.template === AS_IN_FILE || values.template === NONE) {
    const choice = values.template === NONE ? 'none' : 'as-in-file';
    return choose(new ChooseStack({ ...about, by, choice }), ['template'], context);
  }
  const { config } = await context.send(new ReadProjectConfig({ projectId: about.projectId, by }));
  return servicesForm(about, await findTemplate(values.template, context), config);
}

async function saveStack({ user: by, metadata, values }: Submission, context: Context): Promise<ModalView> {
  const { template, ...about } = aboutIn(Picking.extend({ template: z.string() }), metadata);
  const service = values.service === NONE ? undefined : values.service;
  if (service && values[serviceField(service)]) {
    throw new FieldError(serviceField(service), 'This repo is this service, so leave it empty.');
  }
  const others = (await findTemplate(template, context)).services
    .filter(({ name, replaceable }) => replaceable && name !== service)
    .map(({ name }) => name);
  const githubUrl = context.get(Settings).github?.url;
  const services = Object.fromEntries(
    others.map((name) => [name, sourceFrom(name, values[serviceField(name)], githubUrl)]),
  );
  const order = new ChooseStack({ ...about, by, choice: { template, service, services } });
  return choose(order, ['service', ...others.map(serviceField)], context);
}

const answer =
  (accept: boolean) =>
  async ({ user: by, value }: Press, { send }: Context): Promise<void> => {
    const [projectId = '', proposalId = ''] = value.split('.');
    await send(new AnswerProposal({ projectId, proposalId, by, accept }));
  };

/** The ledger checks who is a member. */
export const configControls: Controls = {
  buttons: {
    [CONFIG_ACTIONS.open]: ({ user, value }, context) => showConfig(value, user, true, context),
    [CONFIG_ACTIONS.edit]: async ({ user: by, value: projectId }, { send }) =>
      settingsForm(projectId, (await send(new ReadProjectConfig({ projectId, by }))).settings),
    [CONFIG_ACTIONS.pick]: async ({ user: by, value: projectId }, { send }) =>
      templateForm(projectId, await send(new ReadProjectConfig({ projectId, by })), await send(new ListTemplates({}))),
    [CONFIG_ACTIONS.accept]: answer(true),
    [CONFIG_ACTIONS.decline]: answer(false),
  },
  forms: {
    [CONFIG_ACTIONS.save]: saveYaml,
    [CONFIG_ACTIONS.picked]: templatePicked,
    [CONFIG_ACTIONS.saveStack]: saveStack,
  },
};
