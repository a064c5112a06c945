import { expect, test } from '@jest/globals';
import { settingUp } from './setup.js';

const steps = (...states) => states.map((state, place) => ({ name: `Step ${place + 1}`, state }));

test('names the step that has been reached', () => {
  expect(settingUp(steps('passed', 'running', 'waiting'))).toBe('setting up: *Step 2* (step 2 of 3)');
  expect(settingUp(steps('passed', 'passed'))).toBeUndefined();
  expect(settingUp(steps('failed', 'waiting'))).toBeUndefined();
});

test("a stage's name stays text", () =>
  expect(settingUp([{ name: '<!channel>\n<@ada>', state: 'running' }])).not.toMatch(/[<\n]/));
