import { ListConnections, type Turn } from '#contracts';
import type { Context } from '#eventing';

/** The names come from the computer, so only those of real connections get onto a card. */
export async function titleOfUse(
  turn: Turn,
  names: string[] | undefined,
  { send }: Context,
): Promise<string | undefined> {
  if (!names?.length) return undefined;
  const used = (await send(new ListConnections({ personId: turn.requester }))).filter(({ name }) =>
    names.includes(name),
  );
  return used.length
    ? `In ${used
        .slice(0, 5)
        .map(({ title }) => title)
        .join(' and ')}, as you`
    : undefined;
}
