import { expect, test } from '@jest/globals';
import { PREVIEW_CHARS, previewOf, withoutLinks } from './preview.js';

const textOf = (kind, text) => previewOf(kind, text).pieces[0].children[0];

test('JSON is indented, and no value or key changes', () => {
  expect(textOf('json', '{"2":12345678901234567890,"1":["a,\\"{",{}]}')).toBe(
    '{\n  "2": 12345678901234567890,\n  "1": [\n    "a,\\"{",\n    {}\n  ]\n}',
  );
});

test('deep JSON does not grow with the square of its depth', () => {
  expect(textOf('json', '['.repeat(10_000)).length).toBeLessThan(500_000);
});

test('a long log keeps its end and loses its colours, and other text keeps its start', () => {
  const text = `first ${'x'.repeat(PREVIEW_CHARS)} \u001b[31mlast\u001b[0m`;
  expect([textOf('log', text).slice(-6), previewOf('log', text).cut]).toEqual([
    'x last',
    expect.stringContaining('end'),
  ]);
  expect(textOf('markdown', text).slice(0, 5)).toBe('first');
  expect(previewOf('log', 'short').cut).toBeUndefined();
});

test("Markdown's links lead only to the web", () => {
  const [{ children }] = previewOf('markdown', '[a](https://example.org/)[b](notes.md)[c](/sign-out)').pieces;
  expect(children.flatMap(({ href }) => href ?? [])).toEqual(['https://example.org/']);
});

test('HTML loses the tags that connect ahead, and nothing else', () => {
  expect(withoutLinks('<LINK\nrel=preconnect><link/><iframe srcdoc=""><linked>link')).toBe(
    '<meta\nrel=preconnect><meta/><meta srcdoc=""><linked>link',
  );
});
