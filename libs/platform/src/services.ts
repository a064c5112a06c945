/** The services that together answer a message. Readiness checks and `adjutant start --only` go by these names. */
export const SERVICES = [
  'identity',
  'agents',
  'ledger',
  'approvals',
  'computers',
  'connectors',
  'gateway',
  'github',
  'slack-app',
  'web',
] as const;

export type ServiceName = (typeof SERVICES)[number];
