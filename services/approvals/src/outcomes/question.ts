import type { Approval } from '#contracts';

const NOT_A_YES = 'That is neither an answer nor an approval: do nothing that depended on a yes.';

export function questionOutcome({ status, withdrawnBecause }: Approval): string | undefined {
  switch (status) {
    case 'answered':
      return 'The person answered your question card. Where an answer is null they gave none, which is not a yes.';
    case 'denied':
      return `The person chose not to answer your question card. ${NOT_A_YES} Do not ask it again.`;
    case 'expired':
      return `Your question card expired with no answer. ${NOT_A_YES}`;
    case 'withdrawn':
      return `Your question card was withdrawn. ${NOT_A_YES} ${withdrawnBecause}`;
    default:
      return undefined;
  }
}
