export type Permissions = Record<string, string>;

/** What Adjutant does not start without. */
export const REPO_PERMISSIONS: Permissions = {
  contents: 'write',
  pull_requests: 'write',
  issues: 'write',
  checks: 'write',
  actions: 'read',
  metadata: 'read',
};

/** The flags of setup that ask for more. One is false once it has been taken back. */
export interface Extras {
  workflows?: boolean;
  orgBilledCopilot?: boolean;
}

export const permissionsFor = ({ workflows, orgBilledCopilot }: Extras): Permissions => ({
  ...REPO_PERMISSIONS,
  // Apps from earlier releases lack it, and must still start.
  statuses: 'read',
  ...(workflows && { workflows: 'write' }),
  ...(orgBilledCopilot && { copilot_requests: 'write' }),
});

const LEVELS = ['read', 'write', 'admin'];

/** Each as `name (level)`. */
export const lacking = (granted: Permissions, needed: Permissions): string[] =>
  Object.entries(needed)
    .filter(([name, level]) => LEVELS.indexOf(granted[name] ?? '') < LEVELS.indexOf(level))
    .map(([name, level]) => `${name} (${level})`);

/** GitHub's settings page has another name for one of them. */
export const asOnGitHub = (lack: string): string => lack.replace(/^statuses/, 'commit statuses');
