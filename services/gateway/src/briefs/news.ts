import { isJob, TakeNews, type Turn } from '#contracts';
import type { Context } from '#eventing';

/** Puts in front of a turn's prompt what has happened in its conversation that the agent was not woken for. */
export async function withNews(turn: Turn, prompt: string, { send, texts }: Context): Promise<string> {
  const refs = isJob(turn.agent) ? [] : await send(new TakeNews({ turn }));
  const news = new Set(await Promise.all(refs.map((ref) => texts.read(ref))));
  return [...[...news].map((words) => `<adjutant_notice>\n${words}\n</adjutant_notice>`), prompt].join('\n\n');
}
