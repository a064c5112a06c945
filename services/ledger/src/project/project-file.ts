import { z } from 'zod';
import {
  parseOrRefuse,
  ReadRepoFile,
  Refusal,
  ServiceSource,
  TemplateName,
  type ProjectCommands,
  type StackChoice,
} from '#contracts';
import type { Context } from '#eventing';
import { messageOf, readYaml } from '#platform';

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
    template: optional(TemplateName),
    service: optional(TemplateName),
    services: optional(z.record(TemplateName, ServiceSource)),
  }),
);

export interface ProjectConfig {
  commands: ProjectCommands;
  places: number;
  stack?: StackChoice;
}

function parseYaml(name: string, bytes: Uint8Array): unknown {
  try {
    return readYaml(bytes);
  } catch (error) {
    throw new Refusal('invalid', `Invalid ${name}. ${messageOf(error)}`);
  }
}

export function parseProjectFile(name: string, bytes: Uint8Array): ProjectConfig {
  const {
    commands = {},
    workers,
    template,
    service,
    services,
  } = parseOrRefuse(ProjectFile, parseYaml(name, bytes), name) ?? {};
  if (!template && (service ?? services)) {
    throw new Refusal('invalid', `Invalid ${name}. ${service ? 'service' : 'services'}: needs a template`);
  }
  return {
    commands,
    places: workers?.max ?? DEFAULT_PLACES,
    ...(template && { stack: { template, service, services } }),
  };
}

/** From the default branch, so that a pull request cannot change how it is checked. */
export async function readProjectConfig(repo: string, { send }: Context): Promise<ProjectConfig> {
  for (const path of NAMES) {
    const content = await send(new ReadRepoFile({ repo, path, maxBytes: MAX_BYTES }));
    if (content !== undefined) return parseProjectFile(path, Buffer.from(content, 'base64'));
  }
  return { commands: {}, places: DEFAULT_PLACES };
}
