import { z } from 'zod';
import { Refusal } from '#contracts';
import type { Visit } from '../pages/kind.js';
import { obey, sendJson } from '../pages/talk.js';
import { ScreenRelay, type OpenScreen } from '../relay/screen-relay.js';
import type { SeatNews } from './messages.js';
import type { Watched } from './subjects.js';

const Order = z.object({ type: z.enum(['take-control', 'hand-back']) });

/** Binary messages are RFB. Control is asked for on the same socket, so it is this tab's and ends with it. */
export async function serveScreen(visit: Visit<Watched>): Promise<void> {
  const { socket, person, subject, context } = visit;
  const tell = (news: SeatNews): Promise<void> => sendJson(socket, news);
  try {
    if (!subject.computerId) throw new Refusal('no-screen', 'No job has started yet.');
    const screen = await context.get(ScreenRelay).open({ computerId: subject.computerId, personId: person.id });
    void tell({ type: 'seated', viewerId: screen.viewerId });
    join(visit, screen);
    const reason = await screen.stream.whenClosed;
    if (reason) await tell({ type: 'closing', reason });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    await tell({ type: 'closing', reason: error.message });
  }
}

function join(visit: Visit<Watched>, { stream, ...seat }: OpenScreen): void {
  const { socket, closed, context } = visit;
  if (closed.aborted) return stream.close();
  closed.addEventListener('abort', () => stream.close());

  stream.on('data', (bytes: Buffer) => {
    stream.pause();
    socket.send(bytes, () => stream.resume());
  });
  socket.on('message', (bytes: Buffer, isBinary) => {
    if (isBinary && stream.writable && !stream.write(bytes)) socket.pause();
  });
  stream.on('drain', () => socket.resume());

  const relay = context.get(ScreenRelay);
  obey(visit, Order, ({ type }) => (type === 'take-control' ? relay.takeControl(seat) : relay.handBack(seat)));
}
