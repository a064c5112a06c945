import { ReadWriting } from '#contracts';
import type { Context } from '#eventing';

/** Not a refusal, which would end the approval: the write is still to be made. */
export class WritingPaused extends Error {}

/** To be called last before each write to a repo. */
export async function checkNotPaused({ send }: Pick<Context, 'send'>): Promise<void> {
  if ((await send(new ReadWriting({})))?.paused) throw new WritingPaused('Repo writing is paused');
}
