import { expect, test } from '@jest/globals';
import { HandOverNews, LeaveNews } from '#contracts';
import { scenario } from '#eventing';
import { news } from './news.js';

const { given } = scenario(news);
const leave = (text) => new LeaveNews('thread', { text });
const handOver = (turnId) => new HandOverNews('thread', { turnId });

test('all the news goes to the next turn, and to no later one', () => {
  const told = given().after(leave('bot.a'), leave('bot.b'), handOver('first'));
  expect(told.state.handedOver).toEqual({ turnId: 'first', texts: ['bot.a', 'bot.b'] });
  told.when(handOver('second')).thenNothing();
});
