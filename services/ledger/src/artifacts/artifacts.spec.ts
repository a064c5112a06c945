import { expect, test } from '@jest/globals';
import { ARTIFACT_LIMITS as LIMITS, RecordArtifact, RecordArtifactComment } from '#contracts';
import { scenario } from '#eventing';
import { artifacts } from './artifacts.js';

const { given, event } = scenario(artifacts);
const file = (artifactId, fields = {}) => ({
  ...{ artifactId, stepId: 'api', taskId: 't1', kind: 'log', name: 'run.log', blob: 'shop/artifacts/a', bytes: 1 },
  ...fields,
});
const remark = (commentId, artifactId = 'a0') => ({ artifactId, commentId, by: 'ada', text: 'shop.words' });
const added = (...parts) => event('artifacts.added', file(...parts));
const commented = (...parts) => event('artifacts.commented', remark(...parts));
const add = (...parts) => new RecordArtifact('plan', file(...parts));
const comment = (...parts) => new RecordArtifactComment('plan', remark(...parts));
const many = (length, make) => Array.from({ length }, (_, at) => make(at));

test('an artifact is added once, and never changed', () => {
  given().when(add('a0')).thenEmits(added('a0'));
  given(added('a0'))
    .when(add('a0', { name: 'other' }))
    .thenNothing();
});

test('a task that is at its limit does not stop another', () => {
  const full = given(...many(LIMITS.aTask, (at) => added(`a${at}`)));
  full.when(add('more')).thenRefused('too-many-artifacts');
  full.when(add('a0')).thenNothing();
  full.when(add('more', { taskId: 't2' })).thenEmits(added('more', { taskId: 't2' }));
});

test('a plan has limits on count and size', () => {
  given(...many(LIMITS.aPlan, (at) => added(`a${at}`, { taskId: `t${at}` })))
    .when(add('more'))
    .thenRefused('too-many-artifacts');
  const nearly = given(added('a0', { bytes: LIMITS.bytesAPlan - 1 }));
  nearly.when(add('more')).thenEmits(added('more'));
  nearly.when(add('more', { bytes: 2 })).thenRefused('too-large');
});

test('a comment goes on its own artifact, once', () => {
  const history = given(added('a0'), added('a1')).after(comment('c1', 'a1'));
  expect(history.state.map(({ comments }) => comments.length)).toEqual([0, 1]);
  history.when(comment('c1', 'a1')).thenNothing();
  history.when(comment('c2', 'a2')).thenRefused('unknown-artifact');
});

test('comments have limits', () => {
  const on = (id) => [added(id), ...many(LIMITS.commentsAnArtifact, (at) => commented(`c${at}`, id))];
  given(...on('a0'))
    .when(comment('more'))
    .thenRefused('too-many-comments');
  given(added('a0'), ...many(LIMITS.commentsAPlan / LIMITS.commentsAnArtifact, (at) => on(`b${at}`)).flat())
    .when(comment('more'))
    .thenRefused('too-many-comments');
});
