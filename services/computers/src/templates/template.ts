import type { TemplateView } from '#contracts';
import type { ComposeFile, Service } from './compose-file.js';
import { BUILD_STAGE, type Manifest, type Stage } from './manifest.js';

/** One service, as both files describe it. */
export type Part = Service & Manifest['services'][string] & { name: string };

export interface Template extends Omit<Manifest, 'services'> {
  name: string;
  folder: string;
  parts: Part[];
}

export interface Problem {
  file: 'manifest' | 'compose';
  key: string;
  message: string;
}

export const membersOf = ({ start, run }: Stage): string[] => start ?? run ?? [];

export const viewOf = ({ name, title, description, parts, stages }: Template): TemplateView => ({
  name,
  title,
  description,
  services: parts.map(({ name, description, replaceable }) => ({ name, description, replaceable })),
  stages: [BUILD_STAGE, ...stages.map((stage) => stage.name)],
});

export const partsOf = (manifest: Manifest, compose: ComposeFile): Part[] =>
  Object.entries(manifest.services).flatMap(([name, about]) => {
    const service = compose.services[name];
    return service ? [{ ...service, ...about, name }] : [];
  });

/** What is wrong between the two files, or between two keys of one. */
export function* problemsIn(manifest: Manifest, compose: ComposeFile): Generator<Problem> {
  for (const name of Object.keys(manifest.services)) {
    if (!Object.hasOwn(compose.services, name)) {
      yield { file: 'manifest', key: `services.${name}`, message: 'is not in the compose file' };
    }
  }
  for (const name of Object.keys(compose.services)) {
    if (!Object.hasOwn(manifest.services, name)) {
      yield { file: 'compose', key: `services.${name}`, message: 'is not in template.yaml' };
    }
  }
  yield* problemsInStages(manifest);
  const parts = partsOf(manifest, compose);
  for (const part of parts) yield* problemsInPart(part, parts, manifest.stages, Object.keys(compose.volumes));
}

function* problemsInStages({ stages, services }: Manifest): Generator<Problem> {
  const [names, staged] = [new Set([BUILD_STAGE]), new Set<string>()];
  for (const [index, stage] of stages.entries()) {
    if (names.has(stage.name)) {
      yield { file: 'manifest', key: `stages.${index}.name`, message: `there is already a stage ${stage.name}` };
    }
    names.add(stage.name);
    const key = `stages.${index}.${stage.start ? 'start' : 'run'}`;
    for (const name of membersOf(stage)) {
      if (!Object.hasOwn(services, name)) yield { file: 'manifest', key, message: `there is no service ${name}` };
      if (staged.has(name)) yield { file: 'manifest', key, message: `${name} is already in a stage` };
      staged.add(name);
    }
  }
}

function* problemsInPart(part: Part, parts: Part[], stages: Stage[], volumes: string[]): Generator<Problem> {
  const key = `services.${part.name}`;
  const stageOf = (name: string): number => stages.findIndex((stage) => membersOf(stage).includes(name));
  const own = stageOf(part.name);
  if (own < 0) yield { file: 'manifest', key, message: 'is in no stage' };
  const holder = parts.find(({ port }) => port && port === part.port);
  if (holder && holder !== part) {
    yield { file: 'manifest', key: `${key}.port`, message: `${part.port} is also the port of ${holder.name}` };
  }
  if (part.replaceable && !part.build) {
    yield { file: 'manifest', key: `${key}.replaceable`, message: 'needs a build in the compose file' };
  }
  if (part.port && !part.healthcheck) {
    yield { file: 'compose', key: `${key}.healthcheck`, message: 'is needed, to tell when its port is ready' };
  }
  for (const needed of part.depends_on) {
    if (stageOf(needed) < 0 || stageOf(needed) >= own) {
      yield { file: 'compose', key: `${key}.depends_on`, message: `${needed} must be in an earlier stage` };
    }
  }
  for (const { volume } of part.volumes.filter(({ volume }) => !volumes.includes(volume))) {
    yield { file: 'compose', key: `${key}.volumes`, message: `${volume} is not among the file's volumes` };
  }
}
