import { FindProject, ReadProjectConfig, stackOf, unknownProject } from '#contracts';
import type { AddJob, ConfigView, ProjectView } from '#contracts';
import { handler, type Context } from '#eventing';
import { clip, messageOf } from '#platform';
import { projectOfMember } from '../project/project.queries.js';
import { missingSecrets } from '../secrets/vault.js';
import { config, NO_CONFIG, type Config } from './config.js';
import { listKeys, merge, stackDigestOf } from './merge.js';
import { parseSettings, type ParsedKeys } from './parse-keys.js';
import { keep, lastReading, readProjectFile, type FileReading } from './project-file.js';

export interface Loaded {
  state: Config;
  settings: ParsedKeys & { text: string };
}

export async function loadConfig(projectId: string, { store, texts }: Context): Promise<Loaded> {
  const state = (await store.load(config, projectId)) ?? NO_CONFIG;
  const text = (state.settings && (await texts.find(state.settings.text))) ?? '';
  return { state, settings: { text, ...parseSettings(text) } };
}

function viewOf(file: FileReading, { state, settings }: Loaded): ConfigView {
  const merged = merge(file.keys, settings.keys);
  const hasServices = merged.service !== undefined || Object.keys(merged.services).length > 0;
  const stray = hasServices && !merged.template && settings.keys.template !== null;
  return {
    config: merged,
    keys: listKeys(file.keys, settings.keys),
    file,
    warnings: [
      ...file.warnings,
      ...settings.warnings,
      ...(stray ? ['No template is picked, so service and services do nothing.'] : []),
    ],
    settings: {
      text: settings.text,
      version: state.version,
      by: state.settings?.by,
      stackDigest: stackDigestOf(settings.keys),
    },
  };
}

export const readConfig = handler(ReadProjectConfig, async ({ data: { projectId, fresh, by } }, context) => {
  const project = await (by
    ? projectOfMember(projectId, by, context)
    : context.send(new FindProject({ id: projectId })));
  if (!project) throw unknownProject();
  let unreachable: string | undefined;
  const read = await (fresh ? readProjectFile(project, context) : undefined)?.catch((error: unknown) => {
    unreachable = clip(messageOf(error), 300);
  });
  const loaded = await loadConfig(projectId, context);
  return { ...viewOf(read ?? (await lastReading(loaded.state, context)), loaded), unreachable };
});

/** What a job keeps of the config. It fails when GitHub does, since an old reading could be the wrong exam. */
export async function pinConfig(
  project: ProjectView,
  context: Context,
): Promise<Pick<AddJob['data'], 'config' | 'places' | 'stack' | 'invalidFile' | 'missingSecrets'>> {
  const [file, { settings }] = await Promise.all([readProjectFile(project, context), loadConfig(project.id, context)]);
  const merged = merge(file.keys, settings.keys);
  return {
    config: await keep(project.id, JSON.stringify(merged), context),
    places: merged.workers.max,
    stack: stackOf(merged),
    invalidFile: file.status === 'invalid' ? file.name : undefined,
    missingSecrets: await missingSecrets(project.id, merged.secrets, context),
  };
}
