import { Refusal, type Agent, type TaskView, isFinal } from '#contracts';
import { clip } from '#platform';
import type { RefCommand } from './packets.js';
import { branchRef, shortName, type Refs } from './repository.js';

const MAX_REFS = 20;
const MAX_REF_LENGTH = 255;

/** Who is asking, and what GitHub lets their requester do in the repo. */
export interface Access {
  repo: string;
  agent: Agent;
  /** A job's own task. */
  task?: Pick<TaskView, 'repo' | 'branch' | 'startsFrom' | 'step'>;
  canWrite: boolean;
  /** It is public, and the app is not installed on it. */
  lacksApp?: boolean;
  defaultBranch: string;
  appCanChangeWorkflows: boolean;
}

/** The branch that the work is bound for, unless it builds on a plan's earlier steps: then its `Footing` says. */
export const baseOf = ({ task, defaultBranch }: Pick<Access, 'task' | 'defaultBranch'>): string =>
  task?.startsFrom?.branch ?? defaultBranch;

export function checkMayUse({ agent, task, repo }: Pick<Access, 'agent' | 'task' | 'repo'>): void {
  if (agent.kind === 'coordinator') throw new Refusal('no-git', 'A coordinator has no git. Dispatch an engineer.');
  if (agent.kind === 'bot' || task?.repo.toLowerCase() === repo.toLowerCase()) return;
  throw new Refusal('other-repo', `This job may use only its task's repo${task ? `, ${task.repo}` : ''}.`);
}

export function checkMayWrite({ agent, canWrite, lacksApp, repo }: Access): void {
  if (agent.kind === 'verifier') throw new Refusal('fetch-only', 'A verifier may only fetch.');
  if (lacksApp) throw new Refusal('read-only', `${repo} is read-only until the GitHub App is installed on it.`);
  if (!canWrite) throw new Refusal('read-only', `The person you work for has no write access to ${repo}.`);
}

export function checkTaskIsLive({ status, number, branch }: Pick<TaskView, 'status' | 'number' | 'branch'>): void {
  if (!isFinal(status)) return;
  throw new Refusal('task-closed', `${branch} belongs to task ${number}, which is ${status}.`);
}

/** Git's own rules, and beyond them nothing that is invisible on a card or could be taken for another ref. */
const isGoodName = (name: string): boolean =>
  !/[\p{C}\p{Z}\uFFFD~^:?*[\\]|\.\.|@\{|\.$|^-|^refs\/|^(HEAD|@)$/u.test(name) &&
  name.split('/').every((part) => part && !part.startsWith('.') && !part.endsWith('.lock'));

export function checkCommands(commands: RefCommand[], { task }: Pick<Access, 'task'>): void {
  if (commands.length > MAX_REFS) {
    throw new Refusal('too-many-refs', `A push may change ${MAX_REFS} refs at most, and this has ${commands.length}.`);
  }
  for (const [index, { ref, from, to }] of commands.entries()) {
    const shown = visible(ref, 100);
    const name = /^refs\/(?:heads|tags)\/(.*)$/s.exec(ref)?.[1];
    if (name === undefined) throw new Refusal('bad-ref', `Only branches and tags can be pushed, not ${shown}.`);
    if (ref.length > MAX_REF_LENGTH || !isGoodName(name)) {
      throw new Refusal('bad-ref', `${shown} is not an allowed ref name.`);
    }
    if (commands.findIndex((other) => other.ref === ref) < index) {
      throw new Refusal('bad-ref', `${shown} is named twice.`);
    }
    if (from === to) throw new Refusal('bad-ref', `The push would not change ${shown}.`);
    if (task && ref !== branchRef(task.branch)) {
      const how = `git push origin HEAD:${branchRef(task.branch)}`;
      throw new Refusal('other-branch', `This job may push only to its task's branch. Use: ${how}`);
    }
  }
}

export function checkUpToDate(commands: RefCommand[], refs: Refs): void {
  const moved = commands.find(({ ref, from }) => refs.get(ref) !== from);
  if (moved) throw new Refusal('moved', `${shortName(moved.ref)} has moved on GitHub. Fetch, then push again.`);
}

export function checkWorkflows(paths: string[], access: Pick<Access, 'appCanChangeWorkflows'>): void {
  const workflow = paths.find((path) => path.startsWith('.github/workflows/'));
  if (workflow === undefined || access.appCanChangeWorkflows) return;
  throw new Refusal(
    'no-workflows-permission',
    `The GitHub App lacks the Workflows permission, so it cannot change ${visible(workflow, 200)}. ` +
      'Take that change out of every commit, or ask for the permission to be granted.',
  );
}

const SENSITIVE = [
  /^\.github$|^\.github\/(workflows|actions)(\/|$)/i,
  /^(\.github\/|docs\/)?CODEOWNERS$/i,
  /^\.gitmodules$/i,
  /^(adjutant|chiefbot)\.project\.ya?ml$/i,
  /(^|\/)(AGENTS|CLAUDE|GEMINI)\.md$/i,
  /^\.github\/(copilot-instructions\.md$|(instructions|agents|skills|prompts|hooks|copilot)(\/|$))/i,
  /^\.(agents|claude)(\/|$)|^\.mcp\.json$/i,
];

/** Files that decide what runs, who reviews, or what the next agent is told. */
export const isSensitive = (path: string): boolean => SENSITIVE.some((pattern) => pattern.test(path));

/** Spells out characters that could break a line, hide text or turn it around. */
export const visible = (text: string, max: number): string =>
  clip(
    text.replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`),
    max,
  );

/** A person, or a team of the repo's owner. Any other `@scope/name` is a package. */
export function mentionIn(message: string, repo: string): string | undefined {
  const owner = repo.split('/')[0]?.toLowerCase();
  const found = [...message.matchAll(/(?<!\w)@([a-z\d][a-z\d-]*)(\/[\w-]+)?/gi)];
  return found.find(([, name, team]) => !team || name?.toLowerCase() === owner)?.[0];
}
