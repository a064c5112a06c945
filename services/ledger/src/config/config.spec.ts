import { test } from '@jest/globals';
import { ChangeSettings, ClearConfig, DeclineProposal, OpenProposal, RecordFileReading } from '#contracts';
import { scenario } from '#eventing';
import { config } from './config.js';

const { given, event } = scenario(config);
const turn = {
  ...{ id: 't', conversationId: 'c', computerId: 'p', requester: 'ada', prompt: 'p.t' },
  agent: { kind: 'coordinator', projectId: 'p' },
  audience: { kind: 'task', taskId: 't' },
};
const proposal = (proposalId) => ({ proposalId, turn, text: 'p.draft' });
const change = (text, basedOn, proposalId?) => new ChangeSettings('p', { text, by: 'ben', basedOn, proposalId });
const changed = (text) => event('config.settings-changed', { text, by: 'ben' });
const closed = (outcome, by?) => event('config.proposal-closed', { ...proposal('one'), outcome, by });
const decline = new DeclineProposal('p', { proposalId: 'one', by: 'ada' });
const read = (reading, minute) => new RecordFileReading('p', { reading, at: `2026-01-05T09:0${minute}:00.000Z` });

const saved = given().after(change('p.a', 0));
const proposed = given().after(new OpenProposal('p', proposal('one')));

test('of two edits of one version, the second is refused', () =>
  saved.when(change('p.b', 0)).thenRefused('settings-changed'));
test('saving the same again changes nothing', () => saved.when(change('p.a', 0)).thenNothing());

test('accepting a proposal changes the settings', () =>
  proposed.when(change('p.a', 0, 'one')).thenEmits(changed('p.a'), closed('accepted', 'ben')));
test('a proposal has one answer', () => {
  proposed
    .after(decline)
    .when(change('p.a', 0, 'one'))
    .thenRefused('proposal-closed');
  proposed
    .after(change('p.a', 0, 'one'))
    .when(decline)
    .thenRefused('proposal-closed');
});
test('an edit outdates a proposal', () =>
  proposed.when(change('p.a', 0)).thenEmits(changed('p.a'), closed('outdated')));
test('so does a newer proposal', () =>
  proposed
    .when(new OpenProposal('p', proposal('two')))
    .thenEmits(closed('outdated'), event('config.proposed', proposal('two'))));

test('a reading of the file counts only if it is different and newer', () => {
  const known = given().after(read('p.a', 2));
  known.when(read('p.a', 3)).thenNothing();
  known.when(read('p.b', 1)).thenNothing();
  known.when(read('p.b', 3)).thenEmits(event('config.file-read', read('p.b', 3).data));
});

test('a deleted project takes no settings', () =>
  saved.after(new ClearConfig('p', {})).when(change('p.b', 0)).thenRefused('unknown-project'));
