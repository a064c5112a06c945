import { Refusal, STAND_IN, type RepoSource, type StackChoice } from '#contracts';
import { membersOf, type Part, type Template } from './template.js';

/** With a `source` it is built from that repo, and otherwise it is the template's own. */
export type Member = Part & { source?: RepoSource };

export interface PlannedStage {
  name: string;
  /** `start` waits until each member is healthy, and `run` until each has ended well. */
  kind: 'start' | 'run';
  seconds: number;
  members: Member[];
}

/** What one project's copy of a template holds. */
export interface Plan {
  template: Template;
  /** The service that the project's repo is. */
  own?: Part;
  /** One-off steps that need the project's own service, which does not run yet. */
  skipped: Part[];
  members: Member[];
  stages: PlannedStage[];
}

const listed = (named: { name: string }[]): string => named.map(({ name }) => name).join(', ') || 'none';

function replaceable({ name: template, parts }: Template, name: string, key: string): Part {
  const offered = parts.filter((part) => part.replaceable);
  const part = offered.find((candidate) => candidate.name === name);
  if (part) return part;
  throw new Refusal(
    'invalid',
    `${key}: ${template} has no service ${name} that a repo can be. It has ${listed(offered)}.`,
  );
}

/** Refused, naming the key, when the choice does not fit the catalogue. */
export function planOf(catalogue: Template[], { template: name, service, services = {} }: StackChoice): Plan {
  const template = catalogue.find((candidate) => candidate.name === name);
  if (!template) {
    throw new Refusal('invalid', `template: there is no template ${name}. The catalogue has ${listed(catalogue)}.`);
  }
  const own = service ? replaceable(template, service, 'service') : undefined;
  const sources = new Map(Object.entries(services));
  for (const other of sources.keys()) {
    if (replaceable(template, other, `services.${other}`) === own) {
      throw new Refusal('invalid', `services.${other}: it is this project's own service, which runs from the clone.`);
    }
  }
  const oneOffs = template.stages.flatMap(({ run = [] }) => run);
  const skipped = template.parts.filter(
    (part) => own && oneOffs.includes(part.name) && part.depends_on.includes(own.name),
  );
  const members = template.parts
    .filter((part) => part !== own && !skipped.includes(part))
    .map((part): Member => {
      const source = sources.get(part.name);
      return source && source !== STAND_IN ? { ...part, source } : part;
    });
  const stages = template.stages.map((stage): PlannedStage => ({
    name: stage.name,
    kind: stage.start ? 'start' : 'run',
    seconds: stage.seconds,
    members: membersOf(stage).flatMap((name) => members.filter((member) => member.name === name)),
  }));
  return { template, own, skipped, members, stages: stages.filter((stage) => stage.members.length) };
}

export const nameOfSource = ({ repo, ref }: RepoSource): string => (ref ? `${repo}@${ref}` : repo);
