import { expect, test } from '@jest/globals';
import { CONTEXT_LIMITS, RecordContextFile } from '#contracts';
import { sharedContext } from './shared-context.js';

const file = (fileId, verdict = undefined) =>
  ({ fileId, text: `p.${fileId}`, at: '2026-01-01T00:00:00.000Z', author: 'verifier', verdict }) as const;
const report = (id) => file(id, { taskId: 't', jobId: id, sha: 'a'.repeat(40), screenshots: [`shot-${id}`] });
const many = (count, make) => Array.from({ length: count }, (_, at) => ({ ...make(`f${at}`), version: 1 }));
const record = (files, added) =>
  sharedContext.decide({ files, lastVersion: 1 }, new RecordContextFile('p', { ...added, basedOn: 0 }));

test('reports and notes take no room from each other', () => {
  expect(record(many(CONTEXT_LIMITS.files, file), report('new'))).toMatchObject([{ type: 'context.file-written' }]);
  expect(record(many(CONTEXT_LIMITS.reports, report), file('new'))).toMatchObject([{ type: 'context.file-written' }]);
});

test('the oldest report makes way, with its screenshots', () =>
  expect(record(many(CONTEXT_LIMITS.reports, report), report('new')).slice(1)).toEqual([
    { type: 'context.file-deleted', data: { fileId: 'f199', text: 'p.f199', screenshots: ['shot-f199'] } },
  ]));
