import { expect, test } from '@jest/globals';
import { lastWordsOf, obstacleOf, Pod } from './pod-status.js';

const metadata = { name: 'computer', uid: '1', resourceVersion: '1', creationTimestamp: '2026-01-01T00:00:00Z' };
const aPod = (phase, state, more = {}) =>
  Pod.parse({
    metadata,
    spec: { nodeName: 'node-1' },
    status: { phase, containerStatuses: [{ image: 'computer:1', started: false, state }], ...more },
  });

const crashed = { terminated: { reason: 'Error', message: 'Error: no disk\n    at main\n' } };
const preempted = { conditions: [{ type: 'DisruptionTarget', status: 'True', message: 'Preempted' }] };

test.each([
  [aPod('Failed', crashed), 'Error: no disk'],
  [aPod('Failed', { terminated: { reason: 'OOMKilled' } }), 'It ran out of its 512 MiB of memory.'],
  [aPod('Failed', crashed, { message: 'Low on disk' }), 'The cluster ended it: Low on disk'],
  [aPod('Failed', crashed, preempted), 'The cluster ended it: Preempted'],
  [aPod('Running', { running: {} }), ''],
])("a pod's last words, case %#", (pod, words) => {
  expect(lastWordsOf(pod, 512)).toBe(words);
});

test.each([
  [aPod('Pending', { waiting: { reason: 'InvalidImageName' } }), 'computer:1 cannot be pulled', 0],
  [aPod('Pending', { waiting: { reason: 'ImagePullBackOff', message: 'denied' } }), 'pulled (denied)', 45],
  [aPod('Pending', { waiting: { reason: 'ContainerCreating' } }), 'on node-1 (ContainerCreating)', undefined],
  [aPod('Running', { running: {} }), 'has not reached the gateway', undefined],
  [aPod('Failed', crashed), 'ended at once. Error: no disk', 0],
  [undefined, 'was deleted', 10],
])('what keeps a pod from starting, and for how long it may, case %#', (pod, problem, seconds) => {
  expect(obstacleOf(pod, 512)).toEqual({ problem: expect.stringContaining(problem), seconds });
});
