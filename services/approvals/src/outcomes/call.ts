import type { Approval, Call } from '#contracts';

const NAMES: Record<Call['what'], string> = { command: 'command', edit: 'edit', tool: 'tool call' };

const REPEAT =
  'Make the call below again, word for word, first and by itself. The approval covers only that call, once, in this ' +
  'turn. If a sub-agent made it, make it yourself. Then go on with your work.';

/** The agent makes the call itself, so a grant is already the outcome. Only a parked call's agent reads that one. */
export function callOutcome({ what }: Call, { status, withdrawnBecause }: Approval): string | undefined {
  const subject = `Your ${NAMES[what]}`;
  switch (status) {
    case 'granted':
      return `${subject} was approved, and has not run yet. ${REPEAT}`;
    case 'denied':
      return `${subject} was declined, and did not run. Do not ask again, or do it another way, unless you are told to.`;
    case 'expired':
      return `${subject} expired with no answer, and did not run.`;
    case 'withdrawn':
      return `${subject} was withdrawn, and did not run. ${withdrawnBecause}`;
    default:
      return undefined;
  }
}
