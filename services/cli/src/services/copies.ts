import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { Copies, Live, type RunningServices } from '#eventing';
import { HomeKey, OperatorError, type ServiceName, type Settings } from '#platform';
import { withServices } from './with-services.js';

const ANSWER_MS = 5000;
const SHARED_FOLDERS = ['computers', 'gateway'];
const ELSEWHERE =
  "a copy that is running keeps its computers elsewhere; on its machine, link this home's computers and gateway " +
  'folders to its own, or else leave computers and gateway out with --only';

/** What copies of a service must have in common. Neither gives a secret away. */
const Terms = z.object({ key: z.string(), site: z.string().optional() });
type Terms = z.infer<typeof Terms>;

const subjectOf = (service: string): string => `terms.${service}`;

/** The same for two homes only if their computers are on one machine, in the very same folders. */
function siteOf({ home, computers }: Settings): string {
  if (computers === 'kubernetes') return computers;
  const folders = SHARED_FOLDERS.map((name) => {
    mkdirSync(join(home, name), { recursive: true, mode: name === 'gateway' ? 0o755 : 0o700 });
    const { dev, ino } = statSync(join(home, name), { bigint: true });
    return `${dev}:${ino}`;
  });
  return [readFileSync('/proc/sys/kernel/random/boot_id', 'utf8').trim(), ...folders].join(' ');
}

const termsOf = (settings: Settings, service: ServiceName): Terms => ({
  key: new HomeKey(settings.home).derive('fingerprint'),
  site: service === 'computers' ? siteOf(settings) : undefined,
});

export function stateTerms({ get }: RunningServices, settings: Settings, services: ServiceName[]): void {
  for (const service of services) get(Live).listen(subjectOf(service), z.unknown(), () => termsOf(settings, service));
}

/** A copy with another key could open no secret, and one that cannot see the computers would take them for dead. */
export const requireSameTerms = (settings: Settings, services: ServiceName[]): Promise<void> =>
  withServices(settings, {}, async ({ get }) => {
    const compare = async (service: ServiceName): Promise<void> => {
      // A copy that is frozen must not keep its replacement from starting.
      const theirs = await get(Live)
        .request(subjectOf(service), {}, Terms, ANSWER_MS)
        .catch(() => undefined);
      if (!theirs) return;
      const ours = termsOf(settings, service);
      if (theirs.key !== ours.key) {
        throw new OperatorError(`a copy that is running has another secret.key; put that one in ${settings.home}`);
      }
      if (theirs.site !== ours.site) throw new OperatorError(ELSEWHERE);
    };
    await Promise.all(services.map(compare));
  });

/** None when that cannot be found out. */
export const copiesOfComputers = (settings: Settings): Promise<number> =>
  withServices(settings, {}, ({ get }) => get(Copies).count('computers')).catch(() => 0);
