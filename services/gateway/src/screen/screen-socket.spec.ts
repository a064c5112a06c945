import { EventEmitter } from 'node:events';
import { Duplex } from 'node:stream';
import { setImmediate as settled } from 'node:timers/promises';
import { expect, test } from '@jest/globals';
import { InputFilter } from './input-filter.js';
import { ScreenSocket } from './screen-socket.js';

test.each([0, 1, 100_000])('frames of %i bytes are read only as fast as the viewer takes them', async (length) => {
  let isPaused = false;
  const socket = Object.assign(new EventEmitter(), {
    pause: () => (isPaused = true),
    resume: () => (isPaused = false),
  });
  const pipe = new Duplex({ highWaterMark: 256 * 1024, read: () => undefined, write: (_bytes, _as, done) => done() });
  new ScreenSocket(socket, pipe, new InputFilter());
  pipe.cork();
  let read = 0;
  for (; !isPaused && read < 1000; read++) socket.emit('message', Buffer.alloc(length), true);
  expect(read).toBeLessThanOrEqual(64);
  pipe.uncork();
  await settled();
  expect(isPaused).toBe(false);
});
