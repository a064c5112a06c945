import { expect, test } from '@jest/globals';
import { expectValidCard, forAll, hostileText } from '../../../test/support/hostile.js';
import { fileNotSent, filesLeftOut } from './files.js';
import { notice } from './notices.js';

test('nothing is said when every file arrived', () => expect(filesLeftOut([{ name: 'a', blob: 'b' }])).toBeUndefined());

test('a name can neither ping, add a line nor push the reason out', () =>
  forAll(hostileText(500), (name) => {
    const problem = 'it has been deleted';
    const [one, many] = [1, 30].map((length) => notice(filesLeftOut(Array(length).fill({ name, problem }))));
    expectValidCard([one, many, notice(fileNotSent(name, problem))]);
    expect(one.text.split('\n')).toEqual([expect.stringContaining(problem)]);
    expect(many.text).toContain('I left out 20 more files.');
  }));
