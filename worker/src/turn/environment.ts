import { ROUTES, type Start } from '#worker-protocol';
import { proxyVariables } from '../gateway/proxy-variables.js';
import { companyTrust } from './company-trust.js';
import type { Computer } from './computer.js';
import { markOf } from './processes.js';

const GITHUB = [
  'https://github.com/',
  'git@github.com:',
  'ssh://git@github.com/',
  'http://github.com/',
  'git://github.com/',
];

/** The whole environment of a turn's set-up steps, runtime and shells. */
export function environmentOf(
  { turnId, key, brief, secrets = [] }: Start,
  { environment, port }: Computer,
): Record<string, string> {
  const git = `http://127.0.0.1:${port}${ROUTES.git}`;
  const proxy = `http://turn:${key}@127.0.0.1:${port}`;
  return {
    ...Object.fromEntries(secrets.map(({ name, value }) => [name, value])),
    ...environment,
    ...companyTrust(),
    ...markOf(turnId),
    // The key travels as a header, so git neither prints it in a URL nor saves it in a clone.
    ...gitConfig([
      ...GITHUB.map((prefix): Setting => [`url.${git}.insteadOf`, prefix]),
      [`http.${git}.extraHeader`, `Authorization: Bearer ${key}`],
      // A push that was held set no upstream, and a plain `git push` must still work afterwards.
      ['push.autoSetupRemote', 'true'],
      ['user.name', brief.author.name],
      ['user.email', brief.author.email],
    ]),
    GIT_LFS_SKIP_SMUDGE: '1',
    GIT_TERMINAL_PROMPT: '0',
    GIT_EDITOR: 'true',
    ...proxyVariables(proxy),
  };
}

type Setting = [name: string, value: string];

const gitConfig = (settings: Setting[]): Record<string, string> =>
  Object.fromEntries([
    ['GIT_CONFIG_COUNT', String(settings.length)],
    ...settings.flatMap(([name, value], index): Setting[] => [
      [`GIT_CONFIG_KEY_${index}`, name],
      [`GIT_CONFIG_VALUE_${index}`, value],
    ]),
  ]);
