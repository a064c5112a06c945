import { EventEmitter, once } from 'node:events';
import { expect, test } from '@jest/globals';
import { z } from 'zod';
import { Rates } from '#platform';
import { useUp } from '../../../../test/support/rates.js';
import { obey } from './talk.js';

test('an order over the limit is not carried out, and the page is told why', async () => {
  const [rates, done] = [new Rates(), []];
  const socket = Object.assign(new EventEmitter(), { send: (json) => socket.emit('sent', JSON.parse(json)) });
  const visit = { socket, closed: new AbortController().signal, person: { id: 'ada' }, context: { get: () => rates } };
  obey(visit, z.number(), (order) => done.push(order));
  useUp(rates, 'pageOrders', 'ada', 1);
  for (const order of ['1', '2']) socket.emit('message', Buffer.from(order), false);
  expect(await once(socket, 'sent')).toEqual([{ type: 'problem', text: expect.stringContaining('3000 orders') }]);
  expect(done).toEqual([1]);
});
