import type { KnownBlock, PlainTextOption } from '@slack/types';
import { STAND_IN, type ConfigView, type ProjectConfig, type ServiceSource, type TemplateView } from '#contracts';
import { clip, revealed } from '#platform';
import { context, plainSections, richText, section } from './blocks.js';
import { CONFIG_ACTIONS, type Modal } from './config.js';
import { LIMITS } from './limits.js';
import { partsOf } from './notes.js';
import { inert, mention, oneLine } from './text.js';
import { plain } from './workspaces.js';

// Neither is a template's name, which cannot hold a dot.
export const AS_IN_FILE = '.file';
export const NONE = '.none';

const MAX_OPTIONS = 98;
const MAX_EDGE = 20;

/** Slack keeps what was typed for as long as a field keeps its id, so a form for a newer version has other ids. */
export const yamlField = (version: number, index: number): string => `yaml-${version}-${index}`;
export const serviceField = (name: string): string => `services.${name}`;

const form = (title: string, action: string, submit: string, about: object, blocks: KnownBlock[]): Modal => ({
  type: 'modal',
  title: plain(title),
  callback_id: action,
  private_metadata: JSON.stringify(about),
  submit: plain(submit),
  close: plain('Cancel'),
  blocks,
});

/** A form's values come trimmed, so it remembers the space around each part. */
const edgesOf = (part: string): string[] => [
  part.slice(0, part.length - part.trimStart().length).slice(-MAX_EDGE),
  part.slice(part.trimEnd().length).slice(0, MAX_EDGE),
];

/** With `unsaved`, someone else saved first: the form shows theirs above what was typed. */
export function settingsForm(
  projectId: string,
  { text, version, by }: ConfigView['settings'],
  unsaved?: string,
): Modal {
  const parts = partsOf(unsaved ?? text);
  const field = (part: string, index: number): KnownBlock => ({
    type: 'input',
    block_id: yamlField(version, index),
    optional: true,
    label: plain(parts.length > 1 ? `Part ${index + 1} of ${parts.length}` : 'Settings'),
    element: {
      type: 'plain_text_input',
      action_id: 'yaml',
      multiline: true,
      max_length: LIMITS.section,
      placeholder: plain('commands: { setup: npm ci }'),
      ...(part && { initial_value: part }),
    },
  });
  const conflict = [
    section(
      `:warning: *Not saved.* ${by ? mention(by) : 'Someone'} changed the settings while you were editing. ` +
        'Take in what you want of theirs, below, and save again.',
    ),
    richText({ code: clip(revealed(text.trim()), 10_000) || '# empty' }),
  ];
  return form('Project settings', CONFIG_ACTIONS.save, 'Save', { projectId, version, edges: parts.map(edgesOf) }, [
    ...(unsaved === undefined ? [] : conflict),
    ...parts.map(field),
    context(
      "YAML, with the project file's keys. `commands` and `workers` overlay the file key by key, and any other key " +
        "replaces the file's. Every member can read this, so put no secret in it.",
    ),
  ]);
}

const option = (label: string, value: string): PlainTextOption => ({
  text: plain(clip(inert(oneLine(label)), 75)),
  value,
});

function select(id: string, label: string, options: PlainTextOption[], chosen?: string): KnownBlock {
  const initial_option = options.find(({ value }) => value === chosen) ?? options[0];
  return {
    type: 'input',
    block_id: id,
    label: plain(label),
    element: { type: 'static_select', action_id: id, options, initial_option },
  };
}

export function templateForm(
  projectId: string,
  { config, keys, settings }: ConfigView,
  { templates, warning }: { templates: TemplateView[]; warning?: string },
): Modal {
  const offered = templates.slice(0, MAX_OPTIONS);
  const isSet = keys.some(({ key, source }) => key === 'template' && source === 'settings');
  const options = [
    option('As in the project file', AS_IN_FILE),
    option('No template', NONE),
    ...offered.map(({ name, title }) => option(title.trim() || name, name)),
  ];
  const lines = offered.map(({ name, description }) => `${name}: ${clip(oneLine(description), 200)}`);
  return form('Template', CONFIG_ACTIONS.picked, 'Next', { projectId, basedOn: settings.stackDigest }, [
    ...(warning ? plainSections(`⚠ ${clip(warning, 1000)}`) : []),
    select('template', 'Template', options, isSet ? (config.template ?? NONE) : AS_IN_FILE),
    context('Each engineer and verifier gets its own copy of the services of the template.'),
    ...plainSections(lines.join('\n\n')),
  ]);
}

const typedForm = (source?: ServiceSource): string | undefined =>
  source && source !== STAND_IN ? [source.repo, source.ref].filter(Boolean).join('@') : undefined;

export function servicesForm(
  about: { projectId: string; basedOn: string },
  template: TemplateView,
  config: ProjectConfig,
): Modal {
  const now = config.template === template.name ? config : undefined;
  const services = template.services.filter(({ replaceable }) => replaceable).slice(0, MAX_OPTIONS - 2);
  const field = ({ name, description }: TemplateView['services'][number]): KnownBlock => ({
    type: 'input',
    block_id: serviceField(name),
    optional: true,
    label: plain(name),
    ...(description.trim() && { hint: plain(clip(inert(oneLine(description)), 300)) }),
    element: {
      type: 'plain_text_input',
      action_id: 'source',
      placeholder: plain('A stand-in'),
      initial_value: typedForm(now?.services[name]),
    },
  });
  const options = [option('None of them', NONE), ...services.map(({ name }) => option(name, name))];
  return form('Services', CONFIG_ACTIONS.saveStack, 'Save', { ...about, template: template.name }, [
    richText({ heading: clip(oneLine(template.title), 200) || template.name }),
    select('service', 'This repo is', options, now?.service),
    context('For each other service, type `owner/repo` or `owner/repo@ref`, or leave it empty for a stand-in.'),
    ...services.map(field),
  ]);
}
