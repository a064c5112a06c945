import { test } from '@jest/globals';
import { SAVED_PLAN_LIMITS, ShelvePlan, UnshelvePlan } from '#contracts';
import { scenario } from '#eventing';
import { shelf } from './shelf.js';

const { given, event } = scenario(shelf);
const entry = (id, name = id) => ({ id, name, by: 'ada', steps: 1, parameters: [], file: `shop.${id}` });
const saved = (id, name) => event('shelf.plan-saved', entry(id, name));
const deleted = (by) => event('shelf.plan-deleted', { id: 'a', by, file: 'shop.a' });
const add = (id, name) => new ShelvePlan('shop', entry(id, name));
const remove = (by, isOwner = false) => new UnshelvePlan('shop', { id: 'a', by, isOwner });
const full = Array.from({ length: SAVED_PLAN_LIMITS.plans }, (_, index) => saved(`s${index}`));

test('a name is taken whatever its case', () =>
  given(saved('a', 'New menu')).when(add('b', 'new  MENU')).thenRefused('bad-name'));
test('deleting frees the name', () => given(saved('a'), deleted('ada')).when(add('b', 'a')).thenEmits(saved('b', 'a')));
test('a full shelf takes no more', () =>
  given(...full)
    .when(add('a'))
    .thenRefused('too-many'));
test('whoever saved it can delete it', () => given(saved('a')).when(remove('ada')).thenEmits(deleted('ada')));
test('so can the owner', () => given(saved('a')).when(remove('ben', true)).thenEmits(deleted('ben')));
test('another member cannot', () => given(saved('a')).when(remove('ben')).thenRefused('not-yours'));
test('deleting twice changes nothing', () => given(saved('a'), deleted('ada')).when(remove('ada')).thenNothing());
