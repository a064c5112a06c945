import { MAX_RECOVERIES } from '#contracts';
import type { Text } from './blocks.js';
import { notice } from './notices.js';
import { escaped } from './text.js';

export const steerPassedOn = (task: number, { direct }: { direct: boolean }): Text =>
  notice(
    `Passed to the engineer on task #${task}. While it works, replies here go to it, unless they begin with ` +
      (direct ? "your bot's name and a colon." : '"coordinator:".'),
  );

export const steersUnread = (task: number, count: number): Text =>
  notice(
    `The engineer ended before it read ${count === 1 ? 'the last reply' : `the last ${count} replies`}. ` +
      `Task #${task} keeps what was written, for whoever works on it next.`,
  );

export const jobInterrupted = (task: number, attempt: number): Text =>
  notice(
    `The engineer on task #${task} was cut off, because its computer or its runtime stopped. ` +
      'It will go on with the files it had ' +
      `(restart ${attempt} of at most ${MAX_RECOVERIES}).`,
  );

export const serverFailed = (name: string, why: string): Text => ({
  text: `:warning: ${escaped(name, 200)} did not start, so the job went on without it.\n${escaped(why, 1000)}`,
});
