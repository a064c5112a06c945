import { expect, test } from '@jest/globals';
import { checkMessageBlocks, homeView, modalView } from './check.js';

const x = (length: number) => 'x'.repeat(length);
const plain = (length = 1) => ({ type: 'plain_text', text: x(length) });
const many = (count: number, item: unknown) => Array.from({ length: count }, () => item);
const button = (fields = {}) => ({ type: 'button', text: plain(), ...fields });
const actions = (...elements: unknown[]) => [{ type: 'actions', elements }];
const options = (type: string, count: number) => actions({ type, options: many(count, { text: plain(), value: 'v' }) });
const markdown = (length: number) => ({ type: 'markdown', text: x(length) });
const cell = { type: 'raw_text', text: 'x' };

test.each<[string, number, (size: number) => unknown[]]>([
  ['blocks', 50, (n) => many(n, { type: 'divider' })],
  ['summed markdown', 12_000, (n) => [markdown(6000), markdown(n - 6000)]],
  ['all text', 13_000, (n) => [markdown(12_000), { type: 'section', text: plain(n - 12_000) }]],
  ['section text', 3000, (n) => [{ type: 'section', text: plain(n) }]],
  ['section fields', 10, (n) => [{ type: 'section', fields: many(n, plain()) }]],
  ['field text', 2000, (n) => [{ type: 'section', fields: [plain(n)] }]],
  ['header', 150, (n) => [{ type: 'header', text: plain(n) }]],
  ['context elements', 10, (n) => [{ type: 'context', elements: many(n, plain()) }]],
  ['action elements', 25, (n) => actions(...many(n, button()))],
  ['button label', 75, (n) => actions(button({ text: plain(n) }))],
  ['button value', 2000, (n) => actions(button({ value: x(n) }))],
  ['button url', 3000, (n) => actions(button({ url: `https://a.test/${x(n - 15)}` }))],
  ['action_id', 255, (n) => actions(button({ action_id: x(n) }))],
  ['block_id', 255, (n) => [{ type: 'divider', block_id: x(n) }]],
  ['confirm text', 300, (n) => actions(button({ confirm: { text: plain(n) } }))],
  ['select options', 100, (n) => options('static_select', n)],
  ['checkboxes', 10, (n) => options('checkboxes', n)],
  ['overflow options', 5, (n) => options('overflow', n)],
  ['card body', 200, (n) => [{ type: 'card', body: { type: 'mrkdwn', text: x(n) } }]],
  ['table rows', 100, (n) => [{ type: 'table', rows: many(n, [cell]) }]],
  ['tables', 1, (n) => many(n, { type: 'table', rows: [[cell]] })],
  [
    'plan tasks',
    50,
    (n) => [{ type: 'plan', title: 'x', tasks: many(n, { task_id: 't', title: 'x', status: 'error' }) }],
  ],
])('%s: %d fits and one more does not', (_name, limit, build) => {
  expect(() => checkMessageBlocks(build(limit))).not.toThrow();
  expect(() => checkMessageBlocks(build(limit + 1))).toThrow(/invalid_blocks|msg_blocks_too_long/);
});

test.each<[string, unknown[]]>([
  ['blocks.0.type', [{ type: 'banner' }]],
  ['colour', [{ type: 'divider', colour: 'red' }]],
  ['blocks.0.text.text', [{ type: 'section', text: plain(0) }]],
  ['blocks.0.text.type', [{ type: 'header', text: { type: 'mrkdwn', text: 'x' } }]],
  ['block_id is used twice', many(2, { type: 'divider', block_id: 'a' })],
  ['action_id is used twice', actions(...many(2, button({ action_id: 'a' })))],
])('a refusal names %s', (cause, blocks) => {
  expect(() => checkMessageBlocks(blocks)).toThrow(cause);
});

test('views have limits of their own', () => {
  const home = (blocks: unknown[]) => homeView.safeParse({ type: 'home', blocks }).success;
  const modal = (fields: object) =>
    modalView.safeParse({ type: 'modal', title: plain(24), blocks: [], ...fields }).success;
  const input = { type: 'input', label: plain(), element: { type: 'plain_text_input' } };
  expect([home(many(100, { type: 'divider' })), modal({ blocks: [input], submit: plain() })]).toEqual([true, true]);
  expect([home(many(101, { type: 'divider' })), home([markdown(1)])]).toEqual([false, false]);
  expect([modal({ title: plain(25) }), modal({ blocks: [input] })]).toEqual([false, false]);
});
