import { test } from '@jest/globals';
import { ChooseAccess } from '#contracts';
import { scenario } from '#eventing';
import { access } from './access.js';

const { given, event } = scenario(access);
const choose = (mode) => new ChooseAccess('bot', { mode, by: 'ada' });
const chosen = (mode) => event('access.chosen', { mode, by: 'ada' });

test('a bot starts in Auto', () => given().when(choose('auto')).thenNothing());
test('the mode can change', () => given().when(choose('supervised')).thenEmits(chosen('supervised')));
test('and change back', () => given(chosen('full')).when(choose('auto')).thenEmits(chosen('auto')));
