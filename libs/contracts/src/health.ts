import { z } from 'zod';
import { Id, Time } from './ids.js';
import { action, Nothing, query } from './message.js';

export const HEALTH_LIMITS = {
  services: 20,
  environments: 6,
  nameChars: 40,
  urlChars: 1000,
  secretChars: 3000,
} as const;

/** Worst first. `unknown` is "could not check". */
export const HealthState = z.enum(['down', 'unknown', 'slow', 'healthy']);
export type HealthState = z.infer<typeof HealthState>;

export const worstOf = (states: HealthState[]): HealthState | undefined =>
  HealthState.options.find((state) => states.includes(state));

/** `at` is when the check began. `detail` is in Adjutant's words or a connection's definition's, never an answer's. */
export const HealthReading = z.object({ at: Time, state: HealthState, detail: z.string() });
export type HealthReading = z.infer<typeof HealthReading>;

export const ServiceIcon = z.enum(['web', 'api', 'database', 'auth', 'queue', 'cloud']);
export type ServiceIcon = z.infer<typeof ServiceIcon>;
export const ServiceAuth = z.enum(['none', 'bearer', 'header']);
export type ServiceAuth = z.infer<typeof ServiceAuth>;

/** One thing that is checked: a service's environment, or a connection's probe. */
export const HealthPart = z.object({
  id: Id,
  name: z.string(),
  latest: HealthReading.optional(),
  checking: z.boolean(),
  /** Of an environment. Its secret never comes back. */
  address: z.object({ url: z.string(), auth: ServiceAuth, header: z.string().optional() }).optional(),
});
export type HealthPart = z.infer<typeof HealthPart>;

export const HealthSubject = z.object({
  id: Id,
  kind: z.enum(['service', 'connection']),
  name: z.string(),
  icon: ServiceIcon,
  parts: z.array(HealthPart),
});
export type HealthSubject = z.infer<typeof HealthSubject>;

const whose = z.object({ personId: Id });
const service = whose.extend({ serviceId: Id });
const naming = z.object({ name: z.string(), icon: ServiceIcon });

/** What is known. It dials nothing. */
export class ReadHealth extends query('health.read', whose, z.array(HealthSubject)) {}

/** Checks all of a person's, or one part. With `wait` it answers when they are done, or have had their time. */
export class RefreshHealth extends action(
  'health.refresh',
  whose.extend({ partId: Id.optional(), wait: z.boolean() }),
  Nothing,
) {}

/** A hint, with the person's id, that they have a new reading. */
export const HEALTH_CHECKED = 'health-checked';

/** `hours` has the worst state of each of the last 24, oldest first. `changes` has the newest first. */
export const HealthHistory = z.object({
  name: z.string(),
  hours: z.array(HealthState.nullable()),
  checks: z.number(),
  healthy: z.number(),
  changes: z.array(HealthReading),
});
export type HealthHistory = z.infer<typeof HealthHistory>;

export class ReadHealthHistory extends query(
  'health.read-history',
  whose.extend({ subjectId: Id }),
  z.array(HealthHistory),
) {}

/**
 * Not a command, since neither a URL nor a secret may reach the log. A refusal that is about one field has the code
 * `bad-<field>`. With `testFirst`, one that is down or cannot be checked is refused.
 */
export class SaveEnvironment extends action(
  'health.save-environment',
  service.extend({
    environmentId: Id,
    isNew: z.boolean(),
    newService: naming.optional(),
    environment: z.string(),
    url: z.string(),
    auth: ServiceAuth,
    header: z.string().optional(),
    secret: z.string().optional(),
    testFirst: z.boolean(),
  }),
  Nothing,
) {}
export class RenameService extends action('health.rename-service', service.extend(naming.shape), Nothing) {}
/** Without an environment, or with its last, the whole service goes. */
export class RemoveService extends action(
  'health.remove-service',
  service.extend({ environmentId: Id.optional() }),
  Nothing,
) {}
