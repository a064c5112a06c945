import { isDeepStrictEqual } from 'node:util';
import { FindScreen, Id, ListTakeOverRequests, type ScreenState } from '#contracts';
import { Live, type Context } from '#eventing';
import { logger, messageOf } from '#platform';

const log = logger('screens');

const LOOK_EVERY_MS = 5000;

async function stateOf(computerId: string, { send, texts }: Context): Promise<ScreenState> {
  const [screen, [request]] = await Promise.all([
    send(new FindScreen({ computerId })),
    send(new ListTakeOverRequests({ computerId })),
  ]);
  return request ? { ...screen, takeOver: { ...request, reason: await texts.read(request.reason) } } : screen;
}

export function followScreen(computerId: string, listener: (state: ScreenState) => void, context: Context): () => void {
  let last: ScreenState | undefined;
  let looking = Promise.resolve();
  let isQueued = false;
  let stopped = false;

  const look = async (): Promise<void> => {
    isQueued = false;
    const state = stopped ? undefined : await stateOf(computerId, context);
    if (state && !stopped && !isDeepStrictEqual(state, last)) listener((last = state));
  };
  // One look at a time, so that an older state never follows a newer.
  const nudge = (): void => {
    if (isQueued) return;
    isQueued = true;
    looking = looking.then(look).catch((error: unknown) => log.debug({ computerId }, messageOf(error)));
  };

  const live = context.get(Live);
  const watches = [
    live.watch('computer', Id.parse(computerId), nudge),
    live.watch('screen', computerId, nudge),
    live.watch('approval', '*', nudge),
  ];
  const timer = setInterval(nudge, LOOK_EVERY_MS).unref();
  nudge();
  return () => {
    stopped = true;
    clearInterval(timer);
    watches.forEach((stop) => stop());
  };
}
