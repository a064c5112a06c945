import type { KnownBlock } from '@slack/types';
import type { Writing } from '#contracts';
import { context, section, type Text } from './blocks.js';
import { dateAndTime, mention } from './text.js';

const MEANWHILE = 'Agents keep working. A push or pull request that is approved waits until an admin says `resume`.';

export const onlyAdminsMay = (word: string): string =>
  `Only an admin or owner of this Slack workspace can ${word} repo writing, so nothing has changed. Ask one of them to send me "${word}".`;

const since = ({ by, at }: Writing): string => `by ${mention(by)} on ${dateAndTime(at)}`;

/** The answer to an admin. `changed` is false when the switch already stood that way. */
export function switchAnswer(writing: Writing | undefined, changed: boolean): Text {
  if (writing?.paused) {
    const state = changed ? 'is paused' : `was already paused ${since(writing)}`;
    return { text: `:no_entry_sign: Repo writing ${state}. ${MEANWHILE}` };
  }
  const state = changed ? 'has resumed. What was approved meanwhile goes to GitHub now' : 'is not paused';
  return { text: `:white_check_mark: Repo writing ${state}.` };
}

export const writingBlocks = (writing: Writing | undefined): KnownBlock[] =>
  writing?.paused
    ? [section(`:no_entry_sign: *Repo writing is paused* ${since(writing)}.`), context(MEANWHILE)]
    : [context('Repo writing is on. A Slack admin can stop it by sending me `pause`.')];
