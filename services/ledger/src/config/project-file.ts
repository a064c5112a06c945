import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { ConfigKeys, idFrom, MAX_CONFIG_BYTES, PROJECT_FILE_NAMES, ProjectFileState } from '#contracts';
import { ReadRepoFile, RecordFileReading, Refusal, unknownProject, type ProjectView } from '#contracts';
import type { Context } from '#eventing';
import { project } from '../project/project.js';
import { config, type Config } from './config.js';
import { invalid, parseKeys } from './parse-keys.js';

const FileReading = ProjectFileState.extend({
  keys: ConfigKeys.default({}),
  warnings: z.array(z.string()).default([]),
});
export type FileReading = z.infer<typeof FileReading>;

type Found = { name: string; content: Uint8Array | Refusal };

async function find(repo: string, name: string, { send }: Context): Promise<Found[]> {
  try {
    const content = await send(new ReadRepoFile({ repo, path: name, maxBytes: MAX_CONFIG_BYTES }));
    return content === undefined ? [] : [{ name, content: Buffer.from(content, 'base64') }];
  } catch (error) {
    if (!(error instanceof Refusal) || !['too-long', 'not-a-file'].includes(error.code)) throw error;
    return [{ name, content: invalid(name, error.message) }];
  }
}

function readingOf([first, ...others]: Found[]): FileReading {
  if (!first) return FileReading.parse({ status: 'none' });
  const { name, content } = first;
  const found = { name, ignored: others.map((other) => other.name) };
  try {
    if (content instanceof Refusal) throw content;
    return { status: 'valid', ...found, ...parseKeys(name, content) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return FileReading.parse({ status: 'invalid', ...found, problem: error.message });
  }
}

/** The same words get the same name, so that storing them again changes nothing. */
export async function keep(projectId: string, text: string, { texts, store }: Context): Promise<string> {
  const ref = await texts.put(projectId, idFrom('config', text), text);
  if (!(await store.load(project, projectId))?.deletedBy) return ref;
  // The project's own purge may be over by now.
  await texts.purge(projectId);
  throw unknownProject();
}

/** From the default branch, so that a pull request cannot change how it is checked. */
export async function readProjectFile(
  { id, repo }: Pick<ProjectView, 'id' | 'repo'>,
  context: Context,
): Promise<FileReading> {
  const at = new Date().toISOString();
  const reading = readingOf((await Promise.all(PROJECT_FILE_NAMES.map((name) => find(repo, name, context)))).flat());
  const record = { reading: await keep(id, JSON.stringify(reading), context), at };
  await context.store.run(config, new RecordFileReading(id, record, randomUUID()));
  return reading;
}

export async function lastReading({ file }: Config, { texts }: Context): Promise<FileReading> {
  const stored = file && (await texts.find(file.reading));
  return FileReading.parse(stored ? JSON.parse(stored) : { status: 'unread' });
}
