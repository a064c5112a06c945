import { expect, test } from '@jest/globals';
import { Catalogue, offeredIn } from './catalogue.js';
import { choosePayer, termsOf } from './choose.js';

test.each([
  [undefined, true, 'provider'],
  [undefined, false, 'seat'],
  ['provider', false, 'seat'],
  ['seat', true, 'seat'],
  ['organisation', true, 'organisation'],
])('a project whose owner chose %s (provider: %s) is paid by the %s', (chosen, hasProvider, payer) => {
  expect(choosePayer({ kind: 'project', chosen }, { hasProvider })).toBe(payer);
});

test.each([
  [[], true, 'provider'],
  [[], false, 'seat'],
  [['seat', undefined], true, 'provider'],
  [['organisation', 'provider'], true, 'provider'],
  [['organisation', 'seat'], true, 'seat'],
  [['organisation'], false, 'seat'],
])("a bot whose owner's workspaces chose %j (provider: %s) is paid by the %s", (chosen, hasProvider, payer) => {
  expect(choosePayer({ kind: 'bot', chosenInOwnersWorkspaces: chosen }, { hasProvider })).toBe(payer);
});

test('an effort that the payer does not offer gives way to the default, with a note', () => {
  const payer = { kind: 'seat', personId: 'ben', login: 'ben' };
  const offer = { payer, fallback: 'auto', models: [{ id: 'big', name: 'Big', efforts: ['low'] }] };
  expect(termsOf({ model: 'big', effort: 'low' }, offer)).toEqual({ payer, model: 'big', effort: 'low' });
  expect(termsOf({ model: 'big', effort: 'max' }, offer)).toEqual({
    payer,
    model: 'big',
    note: "big at max effort is not offered by ben's Copilot seat, so this runs at its default effort.",
  });
});

test('only models that an agent can use are offered', () => {
  const capabilities = { type: 'chat' };
  const data = [
    { id: 'plain', capabilities: { supports: {} } },
    { id: 'deep', name: 'Deep', capabilities: { supports: { reasoning_effort: ['low', 'high'] } } },
    { id: 'off', policy: { state: 'disabled' }, capabilities },
    { id: 'not-yet-on', policy: { state: 'unconfigured' }, capabilities },
    { id: 'hidden', model_picker_enabled: false, capabilities },
    { id: 'vectors', capabilities: { type: 'embeddings' } },
    { id: 'no-tools', capabilities: { supports: { tool_calls: false } } },
    'something new',
  ];
  expect(offeredIn(Catalogue.parse({ data }), 'business')).toEqual([
    { id: 'plain', name: 'plain', efforts: [] },
    { id: 'deep', name: 'Deep', efforts: ['low', 'high'] },
  ]);
});
