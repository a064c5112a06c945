import type { Change } from '#contracts';
import { clip } from '#platform';
import { context, type Card, type Text } from './blocks.js';
import { counted, escaped, oneLine } from './text.js';

const OUTCOMES: Record<Change['outcome'], string> = {
  succeeded: 'done',
  failed: ':warning: failed',
  refused: 'not sent',
  unknown: ':warning: sent, but no answer came, so check there',
};

/** A tool's name is its server's word. As code it can neither be styled nor become a link. */
const code = (name: string): string => `\`${escaped(clip(oneLine(name), 64).replaceAll('`', "'"), 70)}\``;

const lineOf = ({ connector, tool, outcome, approvalId }: Change): string =>
  `• ${code(tool)} in ${code(connector)}: ${OUTCOMES[outcome]}${approvalId ? '' : ' (approval waived)'}`;

/** What a turn sent through connectors, from the record and not from the agent. In mrkdwn. */
export const changeLines = (changes: Change[]): string[] =>
  changes.length ? [`*${counted(changes.length, 'change')} recorded by Adjutant*`, ...changes.map(lineOf)] : [];

/** For a turn with no answer to put them under. */
export function changesCard(changes: Change[]): Card<Text> {
  const text = changeLines(changes).join('\n');
  return [{ text, blocks: [context(text)] }, { text }];
}
