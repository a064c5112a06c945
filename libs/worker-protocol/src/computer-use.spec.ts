import { expect, test } from '@jest/globals';
import { ComputerInput } from './computer-use.js';

const takes = (...actions) => ComputerInput.safeParse({ actions }).success;

test('a call has 1 to 10 actions', () => {
  const looks = (count) => Array(count).fill({ action: 'screenshot' });
  expect([0, 1, 10, 11].map((count) => takes(...looks(count)))).toEqual([false, true, true, false]);
});

test.each([
  { action: 'click', x: 1279, y: 799 },
  { action: 'drag', x: 0, y: 0, toX: 5, toY: 5 },
  { action: 'type', text: '--help\n\té' },
  { action: 'type', text: '😀'.repeat(1000) },
  { action: 'key', key: 'ctrl+shift+Page_Down' },
  { action: 'wait', seconds: 5 },
])('takes a valid $action', (action) => expect(takes(action)).toBe(true));

test.each([
  { action: 'click', x: 1280, y: 0 },
  { action: 'move', x: -1, y: 0 },
  { action: 'move', x: 0.5, y: 0 },
  { action: 'move', x: 0, y: 0, button: 'left' },
  { action: 'type', text: 'a'.repeat(1001) },
  { action: 'type', text: '\x1b[A' },
  { action: 'type', text: '\ud800' },
  { action: 'wait', seconds: 5.1 },
  { action: 'exec' },
])('refuses a wrong $action', (action) => expect(takes(action)).toBe(false));

test.each(['exec', 'EXEC', 'ctrl+type', 'windowkill', 'getactivewindow', 'set_desktop', '--window', 'a b', 'a\n', ''])(
  'refuses the key %j',
  (key) => expect(takes({ action: 'key', key })).toBe(false),
);
