import { randomBytes } from 'node:crypto';
import { Settings, WEBHOOK_EVENTS } from '#platform';
import { readApp, settingsPageOf } from '../checks/github-app.js';
import type { Saved } from '../home/saved.js';
import { webhookUrl } from './manifests.js';

/** Only a manifest or a person can turn a webhook on. Saves a secret if there is none. */
export async function webhookInstructions(saved: Saved, publicUrl: string): Promise<string[]> {
  const { github } = new Settings(saved.under(process.env));
  if (!github) throw new Error('the repo app is not registered');
  const page = settingsPageOf(github.url, await readApp(github));
  const secret = github.webhookSecret ?? randomBytes(20).toString('hex');
  if (!github.webhookSecret) saved.save({ ADJUTANT_GITHUB_WEBHOOK_SECRET: secret });
  const isFromEnvironment = process.env.ADJUTANT_GITHUB_WEBHOOK_SECRET?.trim();
  return [
    "One thing is left, since setup cannot change an existing app's webhook. Until then, Adjutant polls GitHub.",
    `  Open ${page} and, under Webhook:`,
    '  Tick Active.',
    `  Set Webhook URL to ${webhookUrl(publicUrl)}`,
    `  Set Secret to ${isFromEnvironment ? 'the value of ADJUTANT_GITHUB_WEBHOOK_SECRET' : secret}`,
    `  Save. Under Permissions & events, see that these are ticked: ${Object.values(WEBHOOK_EVENTS).join(', ')}.`,
  ];
}
