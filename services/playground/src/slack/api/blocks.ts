import { z } from 'zod';
import { problemsOf } from '../../http-error.js';
import { checkMessageBlocks, homeView, modalView } from '../block-kit/check.js';
import { refuse } from '../slack-error.js';
import type { Method } from './method.js';

const anyView = z.discriminatedUnion('type', [homeView, modalView]);

/** Needs no token. */
export const VALIDATE_BLOCKS = 'blocks.validate';

export const validateBlocks: Method = (_slack, { blocks, view }) => {
  if (!blocks === !view) refuse('invalid_arguments', 'give exactly one of blocks and view');
  if (blocks) checkMessageBlocks(blocks);
  const parsed = view ? anyView.safeParse(view) : undefined;
  if (parsed?.error) refuse('invalid_view', ...problemsOf(parsed.error));
  return {};
};
