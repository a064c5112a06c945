import { z } from 'zod';
import { Id } from './ids.js';
import { command, event, query } from './message.js';

export const AccessMode = z.enum(['supervised', 'auto-accept-edits', 'auto', 'full']);
export type AccessMode = z.infer<typeof AccessMode>;

export const DEFAULT_ACCESS: AccessMode = 'auto';

export const ACCESS_NAMES: Record<AccessMode, string> = {
  supervised: 'Supervised',
  'auto-accept-edits': 'Auto-accept edits',
  auto: 'Auto',
  full: 'Full access',
};

const choice = z.object({ mode: AccessMode, by: Id });

/** Addressed by the bot's id. Refused unless `by` owns the bot. */
export class ChooseAccess extends command('access.choose', choice) {}
export const AccessEvent = z.discriminatedUnion('type', [event('access.chosen', choice)]);
export type AccessEvent = z.infer<typeof AccessEvent>;

export class FindAccess extends query('access.find', z.object({ botId: Id }), AccessMode) {}

const use = z.object({ callId: Id });

/** Addressed by the approval's id. Refused (`grant-used`) for every call but the first. */
export class UseGrant extends command('grant.use', use) {}
export const GrantEvent = z.discriminatedUnion('type', [event('grant.used', use)]);
export type GrantEvent = z.infer<typeof GrantEvent>;
