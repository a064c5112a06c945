import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { Settings } from '#platform';
import { Saved } from './saved.js';
import { enterWorld, refuseLeavingReal } from './world.js';

let home: string;
beforeEach(() => void (home = mkdtempSync(join(tmpdir(), 'adjutant-'))));
afterEach(() => rmSync(home, { recursive: true }));

test('secrets are sealed, and the environment wins unless it is empty', () => {
  const saved = new Saved(home);
  saved.save({ ADJUTANT_SLACK_BOT_TOKEN: 'xoxb-saved', ADJUTANT_GITHUB_APP_ID: '1' });
  expect(readFileSync(saved.path, 'utf8')).not.toContain('xoxb-saved');
  expect(saved.under({ ADJUTANT_SLACK_BOT_TOKEN: ' ', ADJUTANT_GITHUB_APP_ID: '2' })).toEqual({
    ADJUTANT_SLACK_BOT_TOKEN: 'xoxb-saved',
    ADJUTANT_GITHUB_APP_ID: '2',
  });
  writeFileSync(saved.path, '{');
  expect(() => saved.variables).toThrow('is damaged');
});

test('a signing secret in the environment chooses HTTP over a saved app token', () => {
  const saved = new Saved(home);
  saved.save({ ADJUTANT_SLACK_BOT_TOKEN: 'xoxb-1', ADJUTANT_SLACK_APP_TOKEN: 'xapp-1' });
  const { slack } = new Settings(saved.under({ ADJUTANT_SLACK_SIGNING_SECRET: 'secret' }));
  expect(slack).toMatchObject({ botToken: 'xoxb-1', appToken: undefined });
});

test("each world finds its own data and no other's, and real data is never set aside", () => {
  enterWorld(home, 'playground');
  mkdirSync(join(home, 'nats'));
  enterWorld(home, 'playground-github');
  expect(existsSync(join(home, 'nats'))).toBe(false);
  enterWorld(home, 'playground');
  expect(existsSync(join(home, 'nats'))).toBe(true);

  enterWorld(home, 'real');
  expect(() => refuseLeavingReal(new Settings({ ADJUTANT_HOME: home }), 'playground')).toThrow('another ADJUTANT_HOME');
});
