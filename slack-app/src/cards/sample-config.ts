import { ProjectConfig, type ConfigView, type SecretView, type TemplateView } from '#contracts';
import { servicesForm, settingsForm, templateForm } from './config-forms.js';
import { configCard, configModal, fileBadge } from './config.js';
import { proposalCard } from './proposal.js';
import type { Sample } from './samples.js';
import { missingSecretsNote, secretForm, secretsModal } from './secrets.js';

const project = { id: 'shop', name: 'shop' };
const yaml = 'commands:\n  test: npm test\n';
const view: ConfigView = {
  config: ProjectConfig.parse({ commands: { test: 'npm test' } }),
  keys: [
    { key: 'commands.test', value: 'npm test', source: 'settings' },
    { key: 'template', source: 'default' },
  ],
  file: { status: 'invalid', name: 'adjutant.project.yaml', problem: 'Line 1: Unknown key "comands".', ignored: [] },
  warnings: [],
  settings: { text: yaml, version: 1, by: 'U0000000002', stackDigest: 'digest' },
};
const template: TemplateView = {
  name: 'node-postgres',
  title: 'Node and PostgreSQL',
  description: 'An API and its database.',
  services: [{ name: 'api', description: 'The API.', replaceable: true }],
  stages: [],
};
const proposal = { projectId: 'shop', proposalId: 'draft', words: { yaml, reason: 'package.json has a test script.' } };
const picking = { projectId: 'shop', basedOn: 'digest' };
const secrets: SecretView[] = [
  { name: 'API_KEY', state: 'set', by: 'U0000000002' },
  { name: 'DATABASE_URL', state: 'unset' },
  { name: 'PATH', state: 'reserved' },
  { name: 'OLD_KEY', state: 'undeclared', by: 'U0000000002' },
];

export const CONFIG_SAMPLES: Sample[] = [
  { name: 'project config', surface: 'modal', blocks: configModal(project, view).blocks },
  { name: 'project config, in a thread', surface: 'message', blocks: configCard(project, view.file)[0].blocks ?? [] },
  { name: 'invalid project file', surface: 'home', blocks: fileBadge(view.file) },
  { name: 'project settings', surface: 'modal', blocks: settingsForm('shop', view.settings).blocks },
  { name: 'project settings, not saved', surface: 'modal', blocks: settingsForm('shop', view.settings, yaml).blocks },
  { name: 'project secrets', surface: 'modal', blocks: secretsModal(project, secrets).blocks },
  { name: 'set a secret', surface: 'modal', blocks: secretForm('shop', 'API_KEY').blocks },
  { name: 'missing secrets', surface: 'message', blocks: missingSecretsNote(['DATABASE_URL']) },
  { name: 'template', surface: 'modal', blocks: templateForm('shop', view, { templates: [template] }).blocks },
  { name: 'services', surface: 'modal', blocks: servicesForm(picking, template, view.config).blocks },
  { name: 'proposed settings', surface: 'message', blocks: proposalCard(proposal)[0].blocks ?? [] },
];
