import { z } from 'zod';
import { ApprovalView, TaskGrant, writesToRepo, type Push } from './approval.js';
import { Id } from './ids.js';
import { action, Nothing, query } from './message.js';
import { isJob } from './turn.js';

export type PushFlag = 'rewrite' | 'delete' | 'tag' | 'default-branch' | 'sensitive';

/** What about a push no grant can cover. */
export function flagsOf({ refs, sensitivePaths, defaultBranch }: Push): PushFlag[] {
  const found: [PushFlag, boolean][] = [
    ['rewrite', refs.some(({ rewritesHistory }) => rewritesHistory)],
    ['delete', refs.some(({ to }) => !to)],
    ['tag', refs.some(({ ref }) => !ref.startsWith('refs/heads/'))],
    ['default-branch', defaultBranch !== undefined],
    ['sensitive', sensitivePaths.length > 0],
  ];
  return found.filter(([, applies]) => applies).map(([flag]) => flag);
}

/** The project whose deputies may answer a card. They answer only for what its jobs write to its repo. */
export const deputisedIn = ({ turn: { agent }, action }: Pick<ApprovalView, 'turn' | 'action'>): string | undefined =>
  isJob(agent) && writesToRepo(action) ? agent.projectId : undefined;

/** `cardId` is the card that gave the grant, or one that it let through. Every grant of that task ends. */
export class RevokeGrant extends action('approval.revoke-grant', z.object({ cardId: Id, by: Id }), Nothing) {}

export const StandingGrant = TaskGrant.extend({ id: Id });
export type StandingGrant = z.infer<typeof StandingGrant>;

/** Those in a workspace that this person may revoke, newest first. */
export class ListStandingGrants extends query(
  'approval.standing-grants',
  z.object({ workspaceId: Id, personId: Id }),
  z.array(StandingGrant),
) {}
export class ListCardsUnderGrant extends query('approval.under-grant', z.object({ id: Id }), z.array(Id)) {}

/** Refused if the grant or the deputy that approved this card no longer may. Asked just before the write. */
export class CheckStillApproved extends query('approval.check-still-approved', z.object({ id: Id }), Nothing) {}

/** Other people's waiting cards that this person may answer, oldest first. */
export class ListDeputyCards extends query('approval.deputy-cards', z.object({ deputy: Id }), z.array(Id)) {}
/** Refused unless the card is this person's, or they may answer it as a deputy. */
export class OpenCardAs extends query('approval.open-as', z.object({ id: Id, personId: Id }), ApprovalView) {}
