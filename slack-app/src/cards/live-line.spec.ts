import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { expectValidCard, forAll, hostileText } from '../../../test/support/hostile.js';
import { stepLine, wakingLine } from './live-line.js';

test("a step is one short line whatever the command, and a tool's own name is never shown", () =>
  forAll(fc.tuple(hostileText(200), hostileText(5000, 0)), ([name, detail]) => {
    const card = stepLine({ number: 7, tool: `${name}!`, detail });
    expectValidCard(card);
    expect(card.map(({ text }) => text)).toEqual(['Using a tool · step 7', 'Using a tool · step 7']);
    expect(card[0].blocks[0].elements[1]?.text ?? '').toMatch(/^[^\n\u202E]{0,150}$/);
  }));

test('the waking notice is valid', () => expectValidCard(wakingLine()));
