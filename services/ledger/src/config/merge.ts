import { Document, isMap, stringify } from 'yaml';
import { idFrom, ProjectCommands, ProjectConfig, type ConfigKeys, type ConfigView } from '#contracts';
import { openYaml } from '#platform';

const MERGED_BY_KEY: Record<string, string[]> = { commands: Object.keys(ProjectCommands.shape), workers: ['max'] };

/** Every key that has a source of its own. */
const PATHS = Object.keys(ProjectConfig.shape).flatMap(
  (key): string[][] => MERGED_BY_KEY[key]?.map((inner) => [key, inner]) ?? [[key]],
);

const at = (keys: object, path: string[]): unknown =>
  path.reduce<unknown>((value, key) => (value as Record<string, unknown> | undefined)?.[key], keys);

export function merge(file: ConfigKeys, settings: ConfigKeys): ProjectConfig {
  const { template, service, ...rest } = { ...file, ...settings };
  return ProjectConfig.parse({
    ...rest,
    commands: { ...file.commands, ...settings.commands },
    workers: { ...file.workers, ...settings.workers },
    template: template ?? undefined,
    service: service ?? undefined,
  });
}

const shown = (value: unknown): string | undefined =>
  typeof value === 'string' || value === undefined
    ? value
    : stringify(value, { collectionStyle: 'flow', lineWidth: 0, flowCollectionPadding: false }).trim();

export function listKeys(file: ConfigKeys, settings: ConfigKeys): ConfigView['keys'] {
  const config = merge(file, settings);
  return PATHS.map((path) => ({
    key: path.join('.'),
    value: shown(at(config, path)),
    source: at(settings, path) !== undefined ? 'settings' : at(file, path) !== undefined ? 'file' : 'default',
  }));
}

export const stackDigestOf = ({ template, service, services }: ConfigKeys): string =>
  idFrom(JSON.stringify({ template, service, services }));

export const asYaml = (keys: ConfigKeys): string => (Object.keys(keys).length ? stringify(keys, { lineWidth: 0 }) : '');

/** Changes some keys of the settings, and keeps the other keys and the comments. A key given as undefined goes. */
export function withKeys(text: string, before: ConfigKeys, changes: ConfigKeys): string {
  const { document } = openYaml(Buffer.from(text));
  // An alias may stand for what is about to change, so settings that have one are written out afresh.
  const editable = isMap(document.contents) && !/(?:^|\s)&\S/.test(text);
  const edited = editable ? document : new Document(before, { schema: 'failsafe', customTags: ['int', 'null'] });
  if (!isMap(document.contents)) edited.commentBefore = document.commentBefore ?? document.comment;
  for (const path of PATHS) {
    const [key = '', inner] = path;
    const value = at(changes, path);
    if (value === undefined) {
      if (!inner && key in changes) edited.delete(key);
      continue;
    }
    if (inner && !isMap(edited.get(key))) edited.set(key, edited.createNode({}));
    // In settings every scalar is text.
    edited.setIn(path, value === null || typeof value === 'number' ? String(value) : edited.createNode(value));
  }
  return edited.toString({ lineWidth: 0, flowCollectionPadding: false }).replace(/^\{\}\n/m, '');
}
