import { test } from '@jest/globals';
import { UseGrant } from '#contracts';
import { scenario } from '#eventing';
import { grant } from './grant.js';

const { given, event } = scenario(grant);
const used = event('grant.used', { callId: 'first' });
const use = (callId) => new UseGrant('card', { callId });

test('the first call uses it', () => given().when(use('first')).thenEmits(used));
test('that call may be sent again', () => given(used).when(use('first')).thenNothing());
test('no other call passes', () => given(used).when(use('second')).thenRefused('grant-used'));
