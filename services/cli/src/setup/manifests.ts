import { NO_WEBHOOK_ADDRESS, WEBHOOK_EVENTS } from '#platform';
import { permissionsFor, type Permissions } from '../checks/permissions.js';
import type { SetupOptions } from './options.js';

export interface AppManifest {
  name: string;
  url: string;
  description: string;
  public: boolean;
  default_permissions: Permissions;
  default_events?: string[];
  hook_attributes?: { url: string; active: boolean };
}

export const webhookUrl = (publicUrl: string): string => `${publicUrl}/github/webhooks`;

/** `suffix` makes the name unique, which it must be across all of GitHub. */
export const repoAppManifest = (options: SetupOptions, homepage: string, suffix: string): AppManifest => ({
  name: `Adjutant ${suffix}`,
  url: homepage,
  description: 'Pushes branches and opens draft pull requests, once a person has approved them in Slack.',
  public: false,
  default_permissions: permissionsFor(options),
  default_events: Object.keys(WEBHOOK_EVENTS),
  hook_attributes: { url: webhookUrl(options.publicUrl ?? NO_WEBHOOK_ADDRESS), active: Boolean(options.publicUrl) },
});

/** Only its owner could sign in with a person's private app, so that one is public. It can reach no repo. */
export const signInAppManifest = ({ org }: SetupOptions, homepage: string, suffix: string): AppManifest => ({
  name: `Adjutant sign-in ${suffix}`,
  url: homepage,
  description: 'Tells Adjutant who you are, and lets it use your Copilot seat.',
  public: !org,
  default_permissions: {},
});
