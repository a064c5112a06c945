import type { Approval, Call } from '#contracts';

const NAMES: Record<Call['what'], string> = { command: 'command', edit: 'edit', tool: 'tool call' };

/** The agent makes the call itself, so a grant is already the outcome. */
export function callOutcome({ what }: Call, { status, withdrawnBecause }: Approval): string | undefined {
  const subject = `Your ${NAMES[what]}`;
  switch (status) {
    case 'granted':
      return `${subject} was approved, and has not run yet. Make exactly the same call again.`;
    case 'denied':
      return `${subject} was declined, and did not run. Do not ask again unless you are told to.`;
    case 'expired':
      return `${subject} expired with no answer, and did not run.`;
    case 'withdrawn':
      return `${subject} was withdrawn, and did not run. ${withdrawnBecause}`;
    default:
      return undefined;
  }
}
