import { Refusal, type ProjectView } from '#contracts';

const MOST_NAMED = 20;

/** One word after the verb, or something that begins as a repo does. "project add a footer" is for an agent. */
export const PROJECT_ARGUMENT =
  /^(list|help|(add|create|new|bind|unbind|config|delete|remove)(\s+\S+)?|(add|create|new)\s+(`?(git|gh repo) clone\s+)?[^\s/]*\s?\/.*|add\s.*\(https?:\/\/\S+\))$/is;

/** The project that someone means by a name or a repo. With neither, the channel's, or else their only one. */
export function projectNamed(wanted: string, projects: ProjectView[], channel?: string): ProjectView {
  const here = projects.filter((project) => channel && project.channel === channel);
  const named = projects.filter(({ name, repo }) =>
    [name, repo].some((word) => word.toLowerCase() === wanted.toLowerCase()),
  );
  const [match, rival] = wanted ? named : here.length ? here : projects;
  if (match && !rival) return match;
  if (wanted && rival) {
    throw new Refusal(
      'ambiguous-project',
      'Several of your workspaces have such a project. Pick it under Projects in my Home tab.',
    );
  }
  const names = projects.slice(0, MOST_NAMED).map(({ name }) => name);
  const problem = wanted ? 'You have no project of that name.' : 'Which project? Put its name at the end.';
  throw new Refusal(
    'unknown-project',
    `${problem} Yours are: ${names.join(', ')}${projects.length > MOST_NAMED ? ' and more' : ''}.`,
  );
}
