import { EventEmitter } from 'node:events';
import { expect, test } from '@jest/globals';
import { WorkerLine } from './worker-line.js';

test('a worker that does not read is dropped before much is held for it', () => {
  const socket = Object.assign(new EventEmitter(), {
    OPEN: 1,
    readyState: 1,
    bufferedAmount: 0,
    send: (text) => (socket.bufferedAmount += text.length),
    terminate: () => (socket.readyState = 2),
  });
  const line = new WorkerLine('computer', socket, { get: () => undefined });
  const message = { type: 'refused', reason: 'x'.repeat(1_000_000) } as const;
  line.send(message);
  expect(line.isOpen()).toBe(true);
  for (let count = 0; count < 20; count++) line.send(message);
  expect(line.isOpen()).toBe(false);
  expect(socket.bufferedAmount).toBeLessThan(10_000_000);
});
