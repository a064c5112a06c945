import type { ProposalOutcome, ProposalText } from '#contracts';
import { revealed } from '#platform';
import { button, buttons, context, plainPassage, richText, section, type Card, type Text } from './blocks.js';
import { CONFIG_ACTIONS } from './config.js';
import { mention } from './text.js';

export interface ShownProposal {
  projectId: string;
  proposalId: string;
  /** Gone with the project. */
  words?: ProposalText;
  outcome?: ProposalOutcome;
  by?: string;
}

function standing({ outcome, by = '' }: ShownProposal): string {
  switch (outcome) {
    case undefined:
      return 'Any member of the project can answer. Other keys stay as they are.';
    case 'accepted':
      return `:white_check_mark: ${mention(by)} accepted them. They apply to the next job.`;
    case 'declined':
      return `${mention(by)} declined them.`;
    case 'outdated':
      return 'This proposal is out of date, and was not applied.';
  }
}

export function proposalCard(proposal: ShownProposal): Card<Text> {
  const { projectId, proposalId, words, outcome } = proposal;
  const value = `${projectId}.${proposalId}`;
  const passage = words && { quote: words.reason, code: revealed(words.yaml.trimEnd()) };
  const answers = buttons(
    button('Accept', CONFIG_ACTIONS.accept, { value, style: 'primary' }),
    button('Decline', CONFIG_ACTIONS.decline, { value }),
  );
  const top = section('*The coordinator proposes project settings*');
  const end = [context(standing(proposal)), ...(outcome ? [] : [answers])];
  const text = `Proposed project settings: ${outcome ?? 'waiting for a member'}`;
  return [
    { text, blocks: [top, ...(passage ? [richText(passage)] : []), ...end] },
    { text, blocks: [top, ...(passage ? plainPassage(passage) : []), ...end] },
  ];
}
