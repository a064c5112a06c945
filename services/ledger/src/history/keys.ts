import type { ApprovalAction } from '#contracts';

/** What events are filed under. These are stored, so a change needs a rebuild. */
export const KEYS = {
  task: (id: string): string => `task ${id}`,
  card: (id: string): string => `card ${id}`,
  cardsOf: (turnId: string): string => `cards ${turnId}`,
  start: (turnId: string): string => `start ${turnId}`,
  comment: (correlationId: string): string => `comment ${correlationId}`,
  person: (id: string): string => `person ${id}`,
  ref: (repo: string, ref: string): string => `ref ${repo.toLowerCase()} ${ref}`,
};

export const refOf = (branch: string): string => `refs/heads/${branch}`;

/** The refs that a card writes to and that are no task's. */
export function branchKeysOf(action: ApprovalAction): string[] {
  if (action.kind === 'pull-request') return action.taskId ? [] : [KEYS.ref(action.repo, refOf(action.head))];
  if (action.kind !== 'push') return [];
  return action.refs.filter(({ taskId }) => !taskId).map(({ ref }) => KEYS.ref(action.repo, ref));
}
