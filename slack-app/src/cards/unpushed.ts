import type { KnownBlock } from '@slack/types';
import { isFinal, type TaskView } from '#contracts';
import { context, richText, span } from './blocks.js';

const HOW =
  "Its commits stay on the engineer's disk until the task is abandoned. " +
  'Once the cause is mended, ask in this thread for them to be pushed again.';

/** An engineer that is still at work may mend the push itself. */
export function unpushedBlocks({ unpushed, jobs, status, deletedProject }: TaskView): KnownBlock[] {
  const atWork = jobs.some((job) => job.kind === 'engineer' && ['queued', 'working', 'waiting'].includes(job.status));
  if (!unpushed || atWork || isFinal(status) || deletedProject) return [];
  const finding = span("The engineer's last push did not reach GitHub", 'bold');
  return [richText({ lines: [[finding]], quote: unpushed.reason }), context(HOW)];
}
