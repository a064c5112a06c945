import { seatOf, type Turn } from '#contracts';
import { Live, reactor, type Context } from '#eventing';

/** Whichever gateway holds a computer's socket listens on these. */
export const pokeSubject = (computerId: string): string => `worker.${computerId}.poke`;
export const probeSubject = (computerId: string): string => `worker.${computerId}.probe`;

// A poke that nobody hears is no loss: the worker's hello and the watchdog's probe ask for the same.
const poke = ({ data }: { data: { turn: Turn } }, { get }: Context): void =>
  get(Live).publish(pokeSubject(data.turn.computerId), {});

export const pokeComputersOfTurns = reactor('poke-computers-of-turns', {
  'lane.turn-started': poke,
  'lane.turn-queued': (queued, context) => (queued.data.steers ? poke(queued, context) : undefined),
  'lane.turn-ended': poke,
  'background.ended': poke,
  'task.steer-added': ({ streamId, data: { jobId } }, { get }) =>
    get(Live).publish(pokeSubject(seatOf(streamId, { kind: 'engineer', jobId })), {}),
});
