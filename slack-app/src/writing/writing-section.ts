import type { KnownBlock } from '@slack/types';
import { ReadWriting } from '#contracts';
import type { Context } from '#eventing';
import { writingBlocks } from '../cards/writing.js';

export const writingSection = async (_user: string, { send }: Context): Promise<KnownBlock[]> =>
  writingBlocks(await send(new ReadWriting({})));
