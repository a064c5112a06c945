import type { Approval } from '#contracts';
import { clip } from '#platform';

/** Why a closed card left an engineer's commits on its disk. Nothing when they landed, or a person turned them down. */
export function whyUnpushed({ turn, action, status, result }: Approval): string | undefined {
  if (turn.agent.kind !== 'engineer' || action.kind !== 'push') return undefined;
  if (status === 'denied' || result?.succeeded) return undefined;
  return result ? clip(result.summary, 500) : `Its card ${status === 'expired' ? 'expired' : 'was withdrawn'}.`;
}
