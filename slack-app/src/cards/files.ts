import type { Attachment } from '#contracts';
import { clip } from '#platform';
import { counted, oneLine } from './text.js';

const LONGEST_NAME = 60;
const MOST_LISTED = 10;

const quoted = (name: string): string => `“${clip(oneLine(name), LONGEST_NAME)}”`;

/** Words for a notice, if any of a message's files were left out. */
export function filesLeftOut(attachments: Attachment[]): string | undefined {
  const lines = attachments.flatMap(({ name, problem }) =>
    problem ? [`I could not read ${quoted(name)}: ${problem}.`] : [],
  );
  const more = lines.length - MOST_LISTED;
  if (more > 0) lines.splice(MOST_LISTED, more, `I left out ${counted(more, 'more file')}.`);
  return lines.join('\n') || undefined;
}

export const fileNotSent = (name: string, reason: string): string => `I could not send ${quoted(name)}: ${reason}.`;
