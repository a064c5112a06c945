import type { KnownBlock, ModalView } from '@slack/types';
import { section } from './blocks.js';
import { plain } from './workspaces.js';

/** Marks the modals that only say how a slow button or form is getting on. */
export const PROGRESS = 'progress';

type Progress = ModalView & { blocks: KnownBlock[] };

const progress = (title: string, words: string, close = 'Close'): Progress => ({
  type: 'modal',
  callback_id: PROGRESS,
  title: plain(title),
  close: plain(close),
  blocks: [section(words)],
});

export const waitingModal = (): Progress =>
  progress('One moment', ':hourglass_flowing_sand: This is taking longer than usual. The answer will show here.');

/** Closing it also closes the form under it, if there is one. */
export const doneModal = (): Progress => ({
  ...progress('Done', ':white_check_mark: That is done.'),
  clear_on_close: true,
});

/** An app cannot close a modal, so the person does, and finds the next one under it. */
export const nextStepModal = (): Progress => progress('Ready', 'The next step is ready.', 'Continue');
