import type { TaskView } from '#contracts';
import { clip } from '#platform';
import type { Text } from './blocks.js';
import { escaped, link, mention, oneLine } from './text.js';

export const ownThreadNote = ({ number, title }: TaskView, url: string | undefined): Text => ({
  text: `Task #${number} (${escaped(clip(oneLine(title), 80), 400)}) has ${link(url, 'a thread of its own')}.`,
});

export const reassignedNews = ({ number, requester, assignedBy }: TaskView): Text => ({
  text: assignedBy
    ? `${mention(requester)} Task #${number} is now yours, from ${mention(assignedBy)}.`
    : `${mention(requester)} has taken on task #${number}.`,
});
