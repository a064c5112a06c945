import { ApiError } from '../errors.js';
import { fullName, type Issue, type Repo } from '../store.js';

type Match = (issue: Issue, repo: Repo) => boolean;

const TERM = /(-?)(?:([a-z]+):)?(?:"([^"]*)"|(\S+))/g;

const QUALIFIERS = new Map<string, (value: string) => Match>([
  ['repo', (value) => (_issue, repo) => fullName(repo).toLowerCase() === value],
  ['org', (value) => (_issue, repo) => repo.owner.toLowerCase() === value],
  ['is', (value) => (issue) => value === 'issue' || issue.state === value],
  ['state', (value) => (issue) => issue.state === value],
  ['author', (value) => (issue) => issue.user === value],
  ['label', (value) => (issue) => (issue.labels ?? []).some((label) => value.split(',').includes(label.toLowerCase()))],
]);

function matchOf(qualifier: string | undefined, value: string): Match {
  if (!qualifier) return ({ title, body }) => `${title}\n${body}`.toLowerCase().includes(value);
  const match = QUALIFIERS.get(qualifier);
  if (match) return match(value);
  const known = [...QUALIFIERS.keys()].map((name) => `${name}:`).join(' ');
  throw new ApiError(422, `The playground cannot search by ${qualifier}:. It knows ${known} and words.`);
}

/** Every term must hold, and a minus turns one round. */
export function issueSearch(query: string): Match {
  const terms = [...query.toLowerCase().matchAll(TERM)].map(([, minus, qualifier, quoted, bare]) => ({
    wanted: !minus,
    match: matchOf(qualifier, quoted ?? bare ?? ''),
  }));
  return (issue, repo) => !issue.pull && terms.every(({ wanted, match }) => match(issue, repo) === wanted);
}
