import { parseDocument } from 'yaml';
import { z } from 'zod';
import { parseOrRefuse, ReadRepoFile, Refusal, type ProjectCommands } from '#contracts';
import type { Context } from '#eventing';
import { messageOf } from '#platform';

const NAMES = ['adjutant.project.yaml', 'adjutant.project.yml'];
const MAX_BYTES = 64 * 1024;
const DEFAULT_PLACES = 2;

// Every scalar is read as text, so `test: true` is a command and `max: "2"` a number. A key left empty is unset.
const unsetIfEmpty = (value: unknown): unknown =>
  value === null || /^(|~|null)$/.test(String(value)) ? undefined : value;
const optional = <S extends z.ZodType>(schema: S): z.ZodType<z.output<S> | undefined> =>
  z.preprocess(unsetIfEmpty, schema.optional()).optional();

const command = optional(z.string({ error: 'must be one shell command, as text' }).trim().max(4000));
const places = z.string().pipe(z.coerce.number<string>({ error: 'must be a number' }).int().min(1).max(50));

const ProjectFile = optional(
  z.strictObject({
    commands: optional(z.strictObject({ setup: command, build: command, test: command, dev: command })),
    workers: optional(z.strictObject({ max: optional(places) })),
  }),
);

export interface ProjectConfig {
  commands: ProjectCommands;
  places: number;
}

function decode(bytes: Uint8Array): string {
  const mark = Buffer.from(bytes.subarray(0, 2)).toString('hex');
  const encoding = { fffe: 'utf-16le', feff: 'utf-16be' }[mark] ?? 'utf-8';
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new Error('Save it as UTF-8.');
  }
}

function parseYaml(name: string, bytes: Uint8Array): unknown {
  try {
    const lines = decode(bytes).split(/\r\n?|\n/);
    // It looks like a space, as pasted from a web page, but neither YAML nor a shell takes it for one.
    const pasted = lines.findIndex((line) => /^[^#]*\u00A0/.test(line));
    if (pasted >= 0) throw new Error(`Line ${pasted + 1} has a no-break space. Type a plain one in its place.`);
    const document = parseDocument(lines.join('\n'), { schema: 'failsafe' });
    if (document.errors[0]) throw document.errors[0];
    return document.toJS();
  } catch (error) {
    throw new Refusal('invalid', `Invalid ${name}. ${messageOf(error).split(/:?\n/)[0]}`);
  }
}

export function parseProjectFile(name: string, bytes: Uint8Array): ProjectConfig {
  const file = parseOrRefuse(ProjectFile, parseYaml(name, bytes), name);
  return { commands: file?.commands ?? {}, places: file?.workers?.max ?? DEFAULT_PLACES };
}

/** From the default branch, so that a pull request cannot change how it is checked. */
export async function readProjectConfig(repo: string, { send }: Context): Promise<ProjectConfig> {
  for (const path of NAMES) {
    const content = await send(new ReadRepoFile({ repo, path, maxBytes: MAX_BYTES }));
    if (content !== undefined) return parseProjectFile(path, Buffer.from(content, 'base64'));
  }
  return { commands: {}, places: DEFAULT_PLACES };
}
