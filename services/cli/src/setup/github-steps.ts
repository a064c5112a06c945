import { randomBytes } from 'node:crypto';
import type { Environment } from '#platform';
import { settingsPageOf } from '../checks/github-app.js';
import { checkDeviceFlow, checkRepoApp } from '../checks/github.js';
import { repoAppManifest, signInAppManifest } from './manifests.js';
import { registerApp } from './register-app.js';
import { untilPassed, type Desk, type Step } from './step.js';

const suffix = (): string => randomBytes(3).toString('hex');

/** An app exists on one GitHub only, so its addresses are saved with it. */
const addressesOf = ({ settings }: Desk): Environment => ({
  ADJUTANT_GITHUB_URL: settings.addresses.github,
  ADJUTANT_GITHUB_API_URL: process.env.ADJUTANT_GITHUB_API_URL ? settings.addresses.githubApi : undefined,
});

export const repoAppStep: Step = {
  title: 'The GitHub App that writes to your repos',
  saves: ['ADJUTANT_GITHUB_APP_ID', 'ADJUTANT_GITHUB_PRIVATE_KEY'],
  isDone: ({ settings }) => Boolean(settings.github),
  async run(desk) {
    const app = await registerApp(repoAppManifest(desk.options, desk.settings.addresses.github, suffix()), desk);
    desk.save(
      {
        ...addressesOf(desk),
        ADJUTANT_GITHUB_APP_ID: String(app.id),
        ADJUTANT_GITHUB_PRIVATE_KEY: app.pem,
        ADJUTANT_GITHUB_WEBHOOK_SECRET: app.webhook_secret ?? undefined,
      },
      { webhookDue: undefined },
    );
    return `registered ${app.slug}`;
  },
};

export const signInAppStep: Step = {
  title: 'The app that people sign in with',
  saves: ['ADJUTANT_GITHUB_SIGN_IN_CLIENT_ID'],
  isDone: ({ settings: { signIn }, options: { oauthClientId = signIn?.clientId } }) =>
    Boolean(signIn) && signIn?.clientId === oauthClientId,
  async run(desk) {
    const { options, settings } = desk;
    const keep = (clientId: string, kind: string, signInPage?: string): void =>
      desk.save({ ADJUTANT_GITHUB_SIGN_IN_CLIENT_ID: clientId, ADJUTANT_GITHUB_SIGN_IN_KIND: kind }, { signInPage });
    if (options.oauthClientId) {
      keep(options.oauthClientId, 'oauth-app');
      return `your OAuth App ${options.oauthClientId}`;
    }
    // Its key and secret are dropped: the device flow needs neither.
    const app = await registerApp(signInAppManifest(options, settings.addresses.github, suffix()), desk);
    keep(app.client_id, 'github-app', settingsPageOf(settings.addresses.github, app));
    return `registered ${app.slug}`;
  },
};

export const deviceFlowStep: Step = {
  title: 'Device flow on the sign-in app',
  saves: [],
  isDone: () => false,
  run: ({ dialogue, settings, notes }) =>
    untilPassed(dialogue, 'device flow was on', () => checkDeviceFlow(settings, notes.signInPage)),
};

export const installationStep: Step = {
  title: 'Installing the repo app',
  saves: [],
  isDone: () => false,
  run: ({ dialogue, settings: { github }, options }) =>
    untilPassed(dialogue, 'the repo app was ready', async () => {
      if (!github) throw new Error('the repo app is not registered');
      const findings = await checkRepoApp(github, options);
      return findings.find(({ status }) => status === 'failed') ?? findings[2];
    }),
};
