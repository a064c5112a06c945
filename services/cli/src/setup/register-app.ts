import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { messageOf, OperatorError } from '#platform';
import { AppDetails, impatientOctokit, settingsRoot, statusOf } from '../checks/github-app.js';
import { openCallback } from './callback.js';
import type { Dialogue } from './dialogue.js';
import type { AppManifest } from './manifests.js';
import { codeIn } from './pasted.js';
import { inputEnded, type Desk } from './step.js';

const Registered = AppDetails.extend({
  id: z.number(),
  client_id: z.string(),
  pem: z.string(),
  webhook_secret: z.string().nullish(),
});
type Registered = z.infer<typeof Registered>;

const UNATTENDED_MINUTES = 10;

async function pastedCode(dialogue: Dialogue, state: string, signal: AbortSignal): Promise<string> {
  for (;;) {
    const line = await dialogue.ask('  Waiting for the browser, or for that address:', signal);
    if (line === undefined) break;
    const found = codeIn(line, state);
    if ('code' in found) return found.code;
    if (line.trim()) dialogue.say(`  ${found.problem}`);
  }
  dialogue.say(`  The input has ended, so only the browser can answer. It has ${UNATTENDED_MINUTES} minutes.`);
  await sleep(UNATTENDED_MINUTES * 60_000, undefined, { signal });
  throw inputEnded('GitHub made the app');
}

/** The app exists by now and its key can be had only with this code, so an outage must not lose it. */
async function convert(code: string, { dialogue, settings }: Desk): Promise<Registered> {
  const { githubApi } = settings.addresses;
  const octokit = new (impatientOctokit(githubApi))();
  for (;;) {
    try {
      return Registered.parse((await octokit.request('POST /app-manifests/{code}/conversions', { code })).data);
    } catch (error) {
      if ([404, 422].includes(statusOf(error) ?? 0)) {
        throw new OperatorError(
          'GitHub refuses the code, which works once and for an hour; delete the app if it was made, and run `adjutant setup` again',
        );
      }
      dialogue.say(`  ${githubApi} did not hand over the app: ${messageOf(error)}`);
      if ((await dialogue.ask('  Press Enter to try again.')) === undefined) throw inputEnded('GitHub answered');
    }
  }
}

/** GitHub's manifest flow. */
export async function registerApp(manifest: AppManifest, desk: Desk): Promise<Registered> {
  const { dialogue, settings, options } = desk;
  const state = randomBytes(16).toString('hex');
  const newAppUrl = `${settingsRoot(settings.addresses.github, options.org)}/apps/new`;
  const callback = await openCallback(newAppUrl, manifest, state);
  const answered = new AbortController();
  if (options.org) {
    dialogue.say(
      `  The organisation ${options.org} will own it. If GitHub finds no such page, or that is wrong, stop and run`,
      '  `adjutant setup` with another --org, or with --no-org.',
    );
  }
  dialogue.say(
    '  Open this link while signed in to GitHub, and press Create GitHub App:',
    '',
    callback.link,
    '',
    '  If your browser is on another machine, as over SSH, paste this into its address bar instead:',
    '',
    callback.portableLink,
    '',
    '  That browser ends on a page that does not load. Paste the address of that page here.',
  );
  const code = await Promise.race([callback.code, pastedCode(dialogue, state, answered.signal)]).finally(() => {
    answered.abort();
    callback.close();
  });
  return convert(code, desk);
}
