import { Module } from '@nestjs/common';
import { FindScreen } from '#contracts';
import { runningOn } from '../../services/cli/src/home/run-record.js';
import { ScreenRelay } from '../../services/web/src/relay/screen-relay.js';
import type { Instance } from './instance.js';
import { rfb } from './rfb.js';
import { runServices } from './services.js';
import { until } from './until.js';

export const ADAS_COMPUTER = 'bot-chief-ada';

/** The greeting, the one security type, its result, and the head of the screen's description. */
const STEPS = [12, 14, 18, 42];

@Module({ providers: [ScreenRelay] })
class RelayOnly {}

/** The web service's end of the relay, in this process, as if it were a second copy of that service. */
export async function joinAsWeb({ home }: Instance) {
  const services = await runServices({ home, ...runningOn(home)!.servers }, { relay: RelayOnly });
  const relay = services.get(ScreenRelay);
  return {
    ...services,
    relay,
    driver: async () => (await services.send(new FindScreen({ computerId: ADAS_COMPUTER }))).driver,

    /** A viewer that has shaken hands with the desktop. */
    async watch(personId = 'ada') {
      const seat = await relay.open({ computerId: ADAS_COMPUTER, personId });
      const { stream } = seat;
      const pieces: Buffer[] = [];
      stream.on('data', (piece) => pieces.push(piece));
      const received = () => Buffer.concat(pieces);
      const receive = async (count) => {
        await until(`${count} bytes of RFB`, () => stream.destroyed || received().length >= count);
        if (stream.destroyed) throw new Error(await stream.whenClosed);
      };
      const replies = [rfb.handshake().subarray(0, 12), Buffer.of(1), Buffer.of(0)];
      for (const [step, count] of STEPS.entries()) {
        await receive(count);
        if (replies[step]) stream.write(replies[step]);
      }
      const send = (...messages: Buffer[]) => void stream.write(Buffer.concat(messages));
      const tap = (symbol) => [rfb.key(symbol, true), rfb.key(symbol, false)];
      return {
        ...seat,
        received,
        receive,
        send,
        type: (text) => send(...[...text].flatMap((letter) => tap(letter === '\n' ? 0xff0d : letter.charCodeAt(0)))),
        chord: (...symbols) =>
          send(...symbols.map((one) => rfb.key(one, true)), ...symbols.toReversed().map((one) => rfb.key(one, false))),
        take: () => relay.takeControl(seat),
        handBack: () => relay.handBack(seat),
      };
    },
  };
}
