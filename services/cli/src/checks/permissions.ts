export type Permissions = Record<string, string>;

/** What every repo app asks for. `--workflows` and `--org-billed-copilot` add to it. */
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
  ...(workflows && { workflows: 'write' }),
  ...(orgBilledCopilot && { copilot_requests: 'write' }),
});

const LEVELS = ['read', 'write', 'admin'];

/** Each as `name (level)`. */
export const lacking = (granted: Permissions, needed: Permissions): string[] =>
  Object.entries(needed)
    .filter(([name, level]) => LEVELS.indexOf(granted[name] ?? '') < LEVELS.indexOf(level))
    .map(([name, level]) => `${name} (${level})`);
