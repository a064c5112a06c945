import { expect, test } from '@jest/globals';
import { stackReadyAt } from './stack-time.js';

const now = new Date('2026-01-01T12:00:00Z');
const passed = (source, endedAt) => ({ source, state: 'passed', endedAt });

test("a turn's time does not run while its stack rises", () =>
  expect(stackReadyAt([{ source: 'stack', state: 'running' }], now)).toBe(now));

test("it runs from the last stage's end, through the worker's own steps", () => {
  const steps = [passed('stack', '2026-01-01T10:00:00Z'), passed('stack', '2026-01-01T11:00:00Z')];
  expect(stackReadyAt([...steps, { source: 'worker', state: 'running' }], now)).toEqual(
    new Date('2026-01-01T11:00:00Z'),
  );
  expect(stackReadyAt([passed('worker', '2026-01-01T11:00:00Z')], now)).toBeUndefined();
});
