import { expect, test } from '@jest/globals';
import {
  BeginConnectorCall,
  EndConnectorCall,
  NoteRefusedCall,
  type CallOutcome,
  type ConnectorCall,
} from '#contracts';
import { scenario } from '#eventing';
import { calls, changesIn } from './calls.js';

const { given, event } = scenario(calls);

const aCall = (id: string, isChange = false): ConnectorCall => ({
  id,
  workspaceId: 'acme',
  connectorId: 'notes',
  connector: 'notes',
  tool: 'note',
  personId: 'ada',
  identity: 'none',
  run: { kind: 'turn', id: 'turn' },
  isChange,
});
const begin = (id: string, isChange = false) => new BeginConnectorCall('turn', aCall(id, isChange));
const refuse = (id: string) => new NoteRefusedCall('turn', aCall(id, true));
const end = (id: string, outcome: CallOutcome) => new EndConnectorCall('turn', { id, outcome });
const times = <T>(count: number, make: (id: string) => T) => Array.from({ length: count }, (_, n) => make(`n${n}`));

test('only one attempt may send a call', () => given().after(begin('a')).when(begin('a')).thenRefused('already-begun'));

test('a turn makes sixty calls', () => {
  const nearly = given().after(...times(59, begin));
  nearly.when(begin('last')).thenEmits(event('calls.begun', aCall('last')));
  nearly.after(begin('last')).when(begin('more')).thenRefused('over-budget');
});

test('after ten changes it may still read', () => {
  const spent = given().after(...times(10, (id) => begin(id, true)));
  spent.when(begin('more', true)).thenRefused('over-budget');
  spent.when(begin('read')).thenEmits(event('calls.begun', aCall('read')));
});

test('refusals cost nothing, are no changes, and cannot fill the log', () => {
  const refused = given().after(...times(60, refuse));
  refused.when(begin('a', true)).thenEmits(event('calls.begun', aCall('a', true)));
  refused.when(refuse('more')).thenNothing();
  expect(changesIn(refused.state!)).toEqual([]);
});

test('an outcome stands, unless it was unknown', () => {
  given().after(begin('a'), end('a', 'succeeded')).when(end('a', 'unknown')).thenNothing();
  given()
    .after(begin('a'), end('a', 'unknown'))
    .when(end('a', 'succeeded'))
    .thenEmits(event('calls.ended', { id: 'a', outcome: 'succeeded' }));
});
