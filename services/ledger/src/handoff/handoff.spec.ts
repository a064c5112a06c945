import { expect, test } from '@jest/globals';
import { objectionToFollowUp } from './handoff.js';

const objection = (task, answering, kind = 'bot') =>
  objectionToFollowUp({ origin: { kind }, task: { number: 1, status: 'in_progress', ...task } }, answering)?.code;
const asking = { status: 'needs_input', question: 'Red or blue?' };

test('an open task takes a follow-up', () => expect(objection({})).toBeUndefined());
test.each(['done', 'abandoned'])('a task that is %s does not', (status) =>
  expect(objection({ status })).toBe('task-closed'),
);
test('an answer names its question', () => expect(objection(asking, ' Red or  blue?')).toBeUndefined());
test.each([undefined, 'Big or small?'])('naming %j is refused', (named) =>
  expect(objection(asking, named)).toBe('other-question'),
);
test('so is an answer when nothing is asked', () => expect(objection({}, 'Red or blue?')).toBe('other-question'));
test('a comment on an issue need not name it', () => expect(objection(asking, undefined, 'issue')).toBeUndefined());
