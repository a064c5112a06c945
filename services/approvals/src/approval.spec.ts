import { describe, expect, test } from '@jest/globals';
import {
  AnswerApproval,
  CollectOutcome,
  ExpireApproval,
  ParkApproval,
  RequestApproval,
  SettleApproval,
  WithdrawApproval,
} from '#contracts';
import { scenario } from '#eventing';
import { aPush, aTurn } from '../../../test/support/examples.js';
import { approval } from './approval.js';

const { given, event } = scenario(approval);
const turn = aTurn();
const at = '2026-01-01T00:00:00.000Z';
const request = new RequestApproval('a1', { turn, action: aPush(), parkAt: at, expiresAt: at });
const grant = (by = 'ada') => new AnswerApproval('a1', { verdict: 'granted', by });
const decline = new AnswerApproval('a1', { verdict: 'denied', by: 'ada' });
const settle = new SettleApproval('a1', { succeeded: true, summary: 'It landed.' });
const park = new ParkApproval('a1', {});
const collect = new CollectOutcome('a1', {});
const expire = new ExpireApproval('a1', {});
const pending = given().after(request);

const LANDED = 'Your push of footer to acme/shop was approved. It landed.';
const closed = (via) => event('approval.closed', { turn, taskIds: [], via, note: LANDED });

describe('answering', () => {
  test('the requester can', () =>
    pending.when(grant()).thenEmits(event('approval.answered', { verdict: 'granted', by: 'ada' })));
  test('nobody else can', () => pending.when(grant('ben')).thenRefused('not-the-approver'));
  test('a second click changes nothing', () => pending.after(grant()).when(grant()).thenNothing());
  test('the other button is too late', () => pending.after(grant()).when(decline).thenRefused('already-answered'));
  test('an expired card cannot be approved', () => pending.after(expire).when(grant()).thenRefused('already-answered'));
  test('nor can a withdrawn one', () =>
    pending
      .after(new WithdrawApproval('a1', { reason: 'Stopped.' }))
      .when(grant())
      .thenRefused('already-answered'));
  test('an answered card does not expire', () => pending.after(grant()).when(expire).thenNothing());
  test('only what was granted is carried out', () => pending.after(decline).when(settle).thenRefused('not-granted'));
});

describe('the outcome reaches the agent once', () => {
  test('through the call that waits', () => pending.after(grant(), settle).when(collect).thenEmits(closed('call')));
  test('and then not as a turn', () => pending.after(grant(), settle, collect).when(park).thenNothing());
  test('not before the action is carried out', () =>
    pending.after(grant()).when(collect).thenRefused('no-outcome-yet'));
  test('as a turn when it comes after parking', () =>
    pending.after(park, grant()).when(settle).thenEmits(event('approval.settled', settle.data), closed('turn')));
  test('as a turn when the call never collected it', () =>
    pending.after(grant(), settle).when(park).thenEmits(event('approval.parked', { turn }), closed('turn')));
  test('and then not through the call', () => pending.after(grant(), settle, park).when(collect).thenRefused('parked'));
  test.each([decline, expire])('also after $type', (ending) =>
    expect(pending.after(park, ending).state.closed).toBe('turn'),
  );
});
