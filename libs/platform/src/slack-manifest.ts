import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { packageRoot } from './package-root.js';

const names = z.array(z.string());

const SlackManifest = z.looseObject({
  oauth_config: z.looseObject({ scopes: z.looseObject({ bot: names }) }),
  settings: z.looseObject({ event_subscriptions: z.looseObject({ bot_events: names }) }),
});
export type SlackManifest = z.infer<typeof SlackManifest>;

/** The one list of what the Slack app asks for. */
export const slackManifest = (): SlackManifest =>
  SlackManifest.parse(JSON.parse(readFileSync(join(packageRoot(), 'slack-app/manifest.json'), 'utf8')));
