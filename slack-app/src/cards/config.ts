import type { Button, KnownBlock, ModalView } from '@slack/types';
import { PROJECT_FILE_NAMES, type ConfigView, type ProjectFileState } from '#contracts';
import { clip, revealed } from '#platform';
import { button, buttons, context, plainSections, richText, section, span, type Card, type Text } from './blocks.js';
import { escaped, mention } from './text.js';
import { plain } from './workspaces.js';

export const CONFIG_ACTIONS = {
  open: 'config.open',
  edit: 'config.edit',
  save: 'config.save',
  pick: 'config.pick-template',
  picked: 'config.template-picked',
  saveStack: 'config.save-stack',
  secrets: 'config.secrets',
  accept: 'config.accept',
  decline: 'config.decline',
} as const;

export const CALL_LOG = 'connectors.calls';

export type Modal = Omit<ModalView, 'blocks'> & { blocks: KnownBlock[] };
type Project = { id: string; name: string };

const MAX_VALUE = 1000;

export const configButton = ({ id }: { id: string }): Button => button('Config', CONFIG_ACTIONS.open, { value: id });

function fileLine({ status, name = '' }: ProjectFileState): string {
  switch (status) {
    case 'unread':
      return 'The project file has not been read yet.';
    case 'none':
      return `No project file, so the settings alone apply. The repo may have an \`${PROJECT_FILE_NAMES[0]}\`.`;
    case 'valid':
      return `\`${name}\` is read from the default branch. The settings overlay it.`;
    case 'invalid':
      return `:warning: *Invalid project file.* The settings alone apply until \`${name}\` is mended.`;
  }
}

/** For the project's row in App Home. */
export function fileBadge({ status }: ProjectFileState): KnownBlock[] {
  if (status === 'invalid') return [context(':warning: *Invalid project file*, so the settings alone apply')];
  return status === 'none' ? [context('No project file')] : [];
}

/** For a task's card. */
export const invalidFileNote = (name?: string): KnownBlock[] =>
  name ? [context(`:warning: \`${name}\` was invalid, so the last job began with the project's settings alone.`)] : [];

function keyRow({ key, value, source }: ConfigView['keys'][number]): KnownBlock {
  const shown = value === undefined ? span('not set') : span(clip(revealed(value), MAX_VALUE), 'code');
  return richText({ lines: [[span(key, 'bold'), span('  '), shown, span(`  ·  ${source}`)]] });
}

export function configModal(project: Project, { file, keys, warnings, settings, unreachable }: ConfigView): Modal {
  const ignored = file.ignored.map((name) => `\`${name}\``).join(', ');
  const notes = [...(unreachable ? [`The file could not be read just now. ${unreachable}`] : []), ...warnings];
  return {
    type: 'modal',
    title: plain('Project config'),
    close: plain('Close'),
    blocks: [
      section(`*${escaped(project.name, 150)}*\n${fileLine(file)}${ignored && ` Ignored: ${ignored}.`}`),
      ...(file.problem ? [richText({ quote: clip(file.problem, 2000) })] : []),
      ...notes.flatMap((note) => plainSections(`⚠ ${clip(note, 1000)}`)),
      buttons(
        button('Edit settings', CONFIG_ACTIONS.edit, { value: project.id }),
        button('Template and services', CONFIG_ACTIONS.pick, { value: project.id }),
        button('Secrets', CONFIG_ACTIONS.secrets, { value: project.id }),
        button('Connector calls', CALL_LOG, { value: `project:${project.id}` }),
      ),
      ...keys.map(keyRow),
      context(
        `${settings.by ? `${mention(settings.by)} last changed the settings. ` : ''}A job keeps the config that it began with.`,
      ),
    ],
  };
}

/** Others may read the thread, so the values are behind the button, which only a member can use. */
export function configCard(project: Project, file: ProjectFileState): Card<Text> {
  const text = `*${escaped(project.name, 150)}*: ${fileLine(file)}`;
  return [{ text, blocks: [section(text), buttons(configButton(project))] }];
}
