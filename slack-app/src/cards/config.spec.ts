import fc from 'fast-check';
import { expect, test } from '@jest/globals';
import { MAX_PROPOSAL, ProjectConfig } from '#contracts';
import { revealed } from '#platform';
import { expectValidCard, expectValidView, forAll, hostileText } from '../../../test/support/hostile.js';
import { sourceFrom, yamlFrom } from '../config/form-values.js';
import { servicesForm, settingsForm, templateForm } from './config-forms.js';
import { configCard, configModal } from './config.js';
import { proposalCard } from './proposal.js';

const config = ProjectConfig.parse({});
const settingsOf = (text) => ({ text, version: 1, by: 'ada', stackDigest: 'd' });

test('the views of a config stay within limits and ping nobody', () =>
  forAll(fc.tuple(hostileText(100), hostileText(5000)), ([name, text]) => {
    const view = {
      config,
      keys: Array(15).fill({ key: 'mcp', value: text, source: 'file' }),
      file: { status: 'invalid', name: 'adjutant.project.yaml', problem: text, ignored: ['chiefbot.project.yml'] },
      warnings: [text],
      unreachable: text,
      settings: settingsOf(text),
    };
    const services = [{ name: 'api', description: text, replaceable: true }];
    const template = { name: 'one', title: text, description: text, services, stages: [] };
    expectValidView(configModal({ id: 'p', name }, view));
    expectValidCard(configCard({ id: 'p', name }, view.file));
    expectValidView(settingsForm('p', view.settings, text));
    expectValidView(templateForm('p', view, { templates: [template], warning: text }));
    expectValidView(servicesForm({ projectId: 'p', basedOn: 'd' }, template, config));
  }));

test('so does a proposal', () => {
  const yaml = hostileText(MAX_PROPOSAL).filter((text) => revealed(text).length <= MAX_PROPOSAL);
  forAll(fc.record({ yaml, reason: hostileText(500) }), (words) =>
    expectValidCard(proposalCard({ projectId: 'p', proposalId: 'one', words })),
  );
});

test('the longest settings fit the form, and come back from it with their indents', () => {
  const text = `skills:\n${'  - some/folder\n'.repeat(4000)}`;
  const form = settingsForm('p', settingsOf(text));
  expectValidView(form);
  const fields = form.blocks.filter(({ type }) => type === 'input');
  const values = Object.fromEntries(fields.map(({ block_id, element }) => [block_id, element.initial_value.trim()]));
  expect(yamlFrom(1, JSON.parse(form.private_metadata).edges, values)).toBe(text);
});

test.each([
  [undefined, 'stand-in'],
  ['acme/api', { repo: 'acme/api' }],
  ['acme/api@release/2', { repo: 'acme/api', ref: 'release/2' }],
  ['https://github.com/acme/api.git', { repo: 'acme/api' }],
  ['https://github.com/acme/api/tree/next', { repo: 'acme/api', ref: 'next' }],
])('a service typed as %j', (typed, source) => expect(sourceFrom('api', typed)).toEqual(source));

test.each(['api', 'acme/api@a..b', 'acme/api main'])('%j is no source', (typed) =>
  expect(() => sourceFrom('api', typed)).toThrow(/owner\/repo|must name a branch/),
);
