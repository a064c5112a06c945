import { readdirSync, readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, test } from '@jest/globals';
import * as contracts from '#contracts';
import { aTurn } from '../../../../test/support/examples.js';
import { toolsFor } from '../tools/toolbox.js';
import { planTools } from './plan-tools.js';
import { proposeAmendment } from './propose-amendment.js';

const job = { projectId: 'shop', taskId: 'task', jobId: 'job', resumed: false };
const coordinator = { kind: 'coordinator', projectId: 'shop' };
const planToolsOf = (fields) =>
  toolsFor(aTurn(fields)).flatMap((one) => (planTools.includes(one) ? [one.definition.name] : []));

test('of all that changes a plan, the gateway names only drafting, revising and proposing', () => {
  const root = fileURLToPath(new URL('..', import.meta.url));
  const source = readdirSync(root, { recursive: true, encoding: 'utf8' })
    .filter((path) => /(?<!\.spec|\.test)\.ts$/.test(path))
    .map((path) => readFileSync(root + path, 'utf8'));
  const words = new Set(source.join('\n').match(/\w+/g));
  const changes = Object.entries(contracts)
    .filter(([, message]) => /^(plan|shelf|artifacts)\b/.test(message.type) && message.schema)
    .map(([name]) => name)
    .filter((name) => !/^(Find|List|Export|Read|Report)/.test(name));

  expect(changes).toEqual(
    expect.arrayContaining(['ApprovePlan', 'DecideAmendment', 'AnswerCheckpoint', 'ResolvePlanNote', 'SetPlanPolicy']),
  );
  const allowed = ['AddArtifact', 'DraftPlan', 'ProposeAmendment', 'RevisePlan', 'StartSavedPlan'];
  expect(changes.filter((name) => words.has(name) && !allowed.includes(name))).toEqual([]);
});

test('jobs can only read and propose, and bots and turns on GitHub have no tool for plans', () => {
  expect(planToolsOf({ agent: coordinator })).toHaveLength(planTools.length);
  for (const kind of ['engineer', 'verifier']) {
    expect(planToolsOf({ agent: { kind, ...job } })).toEqual(['read_plan', 'propose_amendment']);
  }
  const github = { repo: 'acme/shop', issue: 1 };
  expect(planToolsOf({})).toEqual([]);
  expect(planToolsOf({ agent: coordinator, github })).toEqual([]);
  expect(planToolsOf({ agent: { kind: 'engineer', ...job }, github })).toEqual([]);
});

test("the tools' schemas hold nothing that a model's API may refuse", () => {
  expect(JSON.stringify(planTools.map(({ definition }) => definition))).not.toMatch(/"(oneOf|allOf|\$ref)"|\\p\{/);
});

test('a change that lacks a part is refused with its place', () => {
  const propose = (change) => () => proposeAmendment.parse({ reason: 'Why', changes: [change] });
  expect(propose({ op: 'insert' })).toThrow('changes.0.step');
  expect(propose({ op: 'remove' })).toThrow('changes.0.id');
  expect(propose({ op: 'replay', id: 'a', before: ['b'] })).toThrow('before');
  expect(propose({ op: 'insert', step: { id: 'a', goal: 'Do it' } })()).toMatchObject({
    changes: [{ before: [], step: { kind: 'work' } }],
  });
});
