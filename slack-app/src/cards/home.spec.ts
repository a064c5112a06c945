import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { expectValidHome, expectValidView, forAll, hostileText } from '../../../test/support/hostile.js';
import { button, buttons, section } from './blocks.js';
import { listBlocks, pageOf, ROW_BLOCKS, rowsPerPage, tabBar } from './home.js';
import { samplePullRequest, sampleTask } from './sample-work.js';
import { answerTaskModal, laterModal, needyTaskRow, taskRow } from './task-rows.js';
import { runningRow, stallRow } from './work-rows.js';

const link = `https://acme.slack.com/${'p'.repeat(900)}`;

test('the pages of a list show every row once, whatever page is asked for', () =>
  forAll(fc.tuple(fc.nat(300), fc.integer({ min: 1, max: 10 })), ([total, size]) => {
    const pages = Array.from({ length: total + 2 }, (_, wanted) => pageOf(total, size, wanted));
    const distinct = [...new Map(pages.map((page) => [page.number, page])).values()];
    const shown = distinct.flatMap(({ from, to }) => Array.from({ length: to - from }, (_, index) => from + index));
    expect(shown).toEqual(Array.from({ length: total }, (_, index) => index));
  }));

test.each([1, 2, 3, 4, 6])('%i full lists keep within their room', (count) => {
  const size = rowsPerPage(count, 88);
  const rows = Array(size).fill(Array(ROW_BLOCKS).fill(section('row')));
  const list = listBlocks({ id: 'a', title: 'A', footer: buttons(button('Add', 'add')) }, pageOf(999, size, 1), rows);
  expect(list.length * count).toBeLessThanOrEqual(88);
  expectValidHome([tabBar('bots'), ...Array(count).fill(list).flat()]);
});

test('rows and forms about a task take any text', () =>
  forAll(fc.record({ title: hostileText(200), question: hostileText(2000), project: hostileText(100) }), (words) => {
    const task = { ...sampleTask(), ...words, link, pullRequest: samplePullRequest, revisitAt: '2027-01-01T09:00:00Z' };
    const rows = [taskRow(task), needyTaskRow({ ...task, why: 'question' })];
    for (const row of rows) expect(row.length).toBeLessThanOrEqual(ROW_BLOCKS);
    expectValidHome(rows.flat());
    expectValidView(answerTaskModal(task, words.question, 'nonce'));
    expectValidView(laterModal(task, '2027-01-01'));
  }));

test('rows about a turn take any text', () =>
  forAll(fc.tuple(hostileText(80), hostileText(40_000, 0), hostileText(2000, 0)), ([name, asked, reason]) => {
    const turn = { id: 'turn', speaker: name, asked, link };
    expectValidHome([...stallRow(turn, reason), ...runningRow(turn, 'queued', 'c')]);
  }));
