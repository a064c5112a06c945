import { expect, test } from '@jest/globals';
import { SERVICES, Settings } from '#platform';
import { planStart } from './plan.js';

const slack = { ADJUTANT_SLACK_BOT_TOKEN: 'xoxb-1', ADJUTANT_SLACK_APP_TOKEN: 'xapp-1' };
const github = { ADJUTANT_GITHUB_APP_ID: '1', ADJUTANT_GITHUB_PRIVATE_KEY: 'key' };
const model = { ADJUTANT_MODEL_URL: 'http://127.0.0.1:1/v1' };

test.each([
  ['nothing', {}, ['slack', 'github', 'model']],
  ['a model', model, ['slack', 'github']],
  ['Slack', slack, ['github', 'model']],
  ['Slack and GitHub', { ...slack, ...github }, []],
])('with %s set up, the playground stands in for the rest, or stays off', (_what, env, standIns) => {
  expect(planStart(new Settings(env), {})).toEqual({ services: SERVICES, standIns });
});

test("the playground's people reach real GitHub only with the flag", () => {
  const settings = new Settings(github);
  expect(() => planStart(settings, {})).toThrow('--playground-with-real-github');
  expect(planStart(settings, { playgroundWithRealGithub: true }).standIns).toEqual(['slack', 'model']);
});

test('--no-playground names what is not set up', () => {
  const plan = (env) => planStart(new Settings(env), { playground: false, playgroundWithRealGithub: true });
  expect(() => plan(model)).toThrow('Slack and GitHub are not set up');
  expect(() => plan(slack)).toThrow(/^GitHub is not set up/);
  expect(() => plan(github)).toThrow('Slack is not set up');
  expect(plan({ ...slack, ...github }).standIns).toEqual([]);
});

test('--only takes known names, once each', () => {
  const only = (names: string) => planStart(new Settings({}), { only: names }).services;
  expect(only('web, ledger,web')).toEqual(['ledger', 'web']);
  expect(only('gateway')).toEqual(['connectors', 'gateway']);
  expect(() => only('web,leger')).toThrow('"leger"');
  expect(() => only('')).toThrow('the services are');
});
