import fc from 'fast-check';
import { expect, test } from '@jest/globals';
import { forAll } from '../../../test/support/hostile.js';
import { Recorder } from '../turn/recorder.js';
import { Masker } from './masker.js';
import { TurnSecrets } from './turn-secrets.js';

const VALUE = 'sk-live/9f8e+7d6c=5b4a&x';
const base64 = (text) => Buffer.from(text).toString('base64');
const textOf = (units, minLength, maxLength) => fc.string({ unit: fc.constantFrom(...units), minLength, maxLength });
const values = textOf([...'abAB01/+=&%"\\ é😀'], 8, 90).filter((value) => value.trim() === value);
const noise = textOf([...'#;<>\n'], 0, 20);
const cuts = fc.array(fc.nat(400), { maxLength: 12 });

function piecesOf(text, places) {
  const ends = [0, ...places.map((place) => place % (text.length + 1)).sort((a, b) => a - b), text.length];
  return ends.slice(1).map((end, index) => text.slice(ends[index], end));
}
function streamed(masker, pieces) {
  const stream = masker.stream();
  return pieces.map((piece) => stream.push(piece)).join('') + stream.end();
}

test('each form becomes one mask and the rest is kept, however the text is cut', () => {
  const encoders = fc.constantFrom(
    (value) => value,
    encodeURIComponent,
    (value) => new URLSearchParams({ a: value }).toString().slice(2),
    (value) => JSON.stringify(value).slice(1, -1),
    base64,
  );
  forAll(fc.tuple(values, encoders, noise, noise, cuts), ([value, encode, before, after, places]) => {
    const [masker, text] = [new Masker([value]), before + encode(value) + after];
    expect(masker.mask(text)).toBe(`${before}***${after}`);
    expect(streamed(masker, piecesOf(text, places))).toBe(`${before}***${after}`);
  });
});

test('inside longer base64, only the characters that it shares with its neighbours show', () => {
  forAll(fc.tuple(values, noise, noise, cuts), ([value, before, after, places]) => {
    const shown = streamed(new Masker([value]), piecesOf(base64(before + value + after), places));
    const [left, right] = shown.split('***');
    expect(left.length).toBeLessThanOrEqual(Math.ceil((before.length * 4) / 3));
    expect(right.length).toBeLessThanOrEqual(Math.ceil((after.length * 4) / 3) + 4);
  });
});

test('overlapping values leave none of themselves, and cutting changes nothing', () => {
  const few = fc.array(textOf([...'ab'], 1, 7), { minLength: 1, maxLength: 4 });
  forAll(fc.tuple(few, textOf([...'ab#'], 0, 60), cuts), ([secrets, text, places]) => {
    const masker = new Masker(secrets);
    const shown = masker.mask(text);
    expect(secrets.filter((secret) => shown.includes(secret))).toEqual([]);
    expect(streamed(masker, piecesOf(text, places))).toBe(shown);
  });
});

test('a clipped value leaves fewer than eight of its characters', () => {
  forAll(fc.tuple(values, fc.nat(), fc.constantFrom('', '…', '\n[cut]')), ([value, place, mark]) => {
    const [masker, cut] = [new Masker([value]), 8 + (place % (value.length - 7))];
    expect(masker.mask(`#${value.slice(0, cut)}${mark}`)).toBe(`#***${mark}`);
    expect(masker.mask(`…${value.slice(-cut)}#`)).toBe('…***#');
  });
});

test('lines of a value are hidden from six characters, a short value only as it is, and wrapped base64 too', () => {
  expect(new Masker(['first line\r\n  second\nend']).mask('second, end, first line')).toBe('***, end, ***');
  expect(new Masker(['a b']).mask(`a b a%20b ${base64('a b')}`)).toBe('*** a%20b YSBi');
  const long = VALUE.repeat(8);
  expect(new Masker([long]).mask(base64(long).replace(/.{76}/g, '$&\n'))).toBe('***\n***\n***\n***');
  expect(new Masker([VALUE]).mask('sk-live/9f8e is only its start')).toBe('sk-live/9f8e is only its start');
});

function record(act) {
  const sent = [];
  const send = async (message) => void sent.push(message);
  const recorder = new Recorder({ turnId: 't', key: 'the-key' }, { report: send, stream: send }, new Masker([VALUE]));
  act(recorder);
  recorder.end({ status: 'failed', reason: `${'x'.repeat(1990)}${VALUE}` });
  return sent;
}

test('nothing that is recorded holds it, even where it would be cut', () => {
  const sent = record((recorder) => {
    for (const piece of `Use ${VALUE}.`) recorder.write('a', piece);
    recorder.say(`Use ${VALUE}.`);
    recorder.step('bash', `${'x'.repeat(194)}${VALUE}`);
    const [input, output] = [`${'x'.repeat(1994)}${VALUE}`, `${VALUE}${'x'.repeat(3994)}`];
    recorder.tool({ name: VALUE, input, output, ok: true });
    recorder.setup({ name: 'Setup', output, ok: true });
    void recorder.setupProgress({ place: 0, startedAt: '', output });
    recorder.write('b', `Cut short: ${VALUE.slice(0, 12)}`);
  });
  const deltas = sent.flatMap(({ type, text }) => (type === 'delta' ? text : []));
  expect(deltas.join('')).toBe('Use ***.\n\nCut short: ***');
  expect(JSON.stringify(sent)).not.toMatch(/sk-l|4a&x/);
});

test('a value split around a tool row is not put together again', () => {
  for (let cut = 1; cut < VALUE.length; cut++) {
    const sent = record((recorder) => {
      recorder.say(`It is ${VALUE.slice(0, cut)}`);
      recorder.tool({ name: 'bash', input: '', output: '', ok: true });
      recorder.write('b', `${VALUE.slice(cut)}!`);
    });
    const start = `It is ${cut < 8 ? VALUE.slice(0, cut) : '***'}`;
    expect(sent.flatMap(({ entry }) => entry?.text ?? [])).toEqual([start, '***!']);
    expect(sent.findLast(({ type }) => type === 'delta').text).toBe('\n\n***!');
  }
});

test("a tool's arguments are masked, but not its fixed choices, and a pull request is refused by name", () => {
  const tools = [{ parameters: { properties: { result: { enum: ['pass', 'issues'] } } } }];
  const secrets = new TurnSecrets({ key: 'the-key', secrets: [{ name: 'DB', value: 'pass' }], brief: { tools } });
  const input = { result: 'pass', notes: [{ text: 'It is pass', count: 1 }] };
  expect(secrets.hide(input)).toEqual({ result: 'pass', notes: [{ text: 'It is ***', count: 1 }] });
  expect(secrets.hideIn({ detail: 'echo pass', made: { name: 'bash', input } })).toMatchObject({
    detail: 'echo ***',
    made: { input: { notes: [{ text: 'It is ***' }] } },
  });
  expect(secrets.refusalOf({ name: 'create_pull_request', input }).text).toContain('the secret DB.');
  expect(secrets.refusalOf({ name: 'report_verdict', input })).toBeUndefined();
});
