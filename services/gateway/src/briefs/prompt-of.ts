import { heardRef, type Turn } from '#contracts';
import type { Context } from '#eventing';

/** A turn's message, after whatever others said in its thread since the one before. */
export async function promptOf(turn: Pick<Turn, 'id' | 'agent' | 'prompt'>, { texts }: Context): Promise<string> {
  const [heard, prompt] = await Promise.all([texts.find(heardRef(turn)), texts.read(turn.prompt)]);
  return heard ? `${heard}\n\n${prompt}` : prompt;
}
