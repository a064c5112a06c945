import type { Approval } from '#contracts';

const LOOK = 'The screen may have changed, so take a screenshot before you act on it.';
const NOT_DONE = 'Do not ask for their password or code in chat.';

export function takeOverOutcome({ status, withdrawnBecause }: Approval): string | undefined {
  switch (status) {
    case 'answered':
      return `The person is done with your take-over request, and the screen is yours again. ${LOOK}`;
    case 'denied':
      return `The person declined your take-over request. Do not ask again. ${NOT_DONE}`;
    case 'expired':
      return `Your take-over request expired with no answer. ${NOT_DONE}`;
    case 'withdrawn':
      return `Your take-over request was withdrawn. ${withdrawnBecause}`;
    default:
      return undefined;
  }
}

export function screenWaitOutcome({ status, withdrawnBecause = '' }: Approval): string | undefined {
  if (status === 'pending') return undefined;
  const interrupted = 'A person took control of your screen, so your last call did not run.';
  return status === 'answered'
    ? `${interrupted} They have handed it back: carry on with your work. ${LOOK}`
    : `${interrupted} ${withdrawnBecause}`.trim();
}
