import { z } from 'zod';
import { HEALTH_LIMITS, Refusal, ServiceAuth, ServiceIcon } from '#contracts';
import type { RemoveService, RenameService, SaveEnvironment } from '#contracts';
import { HEADER_NAME } from './check.js';

const Environment = z.object({
  id: z.string(),
  name: z.string(),
  url: z.string(),
  auth: ServiceAuth,
  header: z.string().optional(),
  secret: z.string().optional(),
});
export type Environment = z.infer<typeof Environment>;

export const Service = z.object({
  id: z.string(),
  name: z.string(),
  icon: ServiceIcon,
  environments: z.array(Environment),
});
export type Service = z.infer<typeof Service>;

type Typed = SaveEnvironment['data'];
type Named = { id: string; name: string };

/** Its words never repeat what was typed. */
const bad = (field: string, problem: string): Refusal => new Refusal(`bad-${field}`, problem);
const gone = (what: string): Refusal => new Refusal('no-such-service', `That ${what} has been removed.`);

function readName(field: string, { id, name: typed }: Named, siblings: Named[]): string {
  const name = typed.replace(/\s+/g, ' ').trim().normalize();
  if (!/[^\p{C}\s]/u.test(name)) throw bad(field, 'Give it a name.');
  if (name.length > HEALTH_LIMITS.nameChars) throw bad(field, `Keep it to ${HEALTH_LIMITS.nameChars} characters.`);
  const isTaken = siblings.some((other) => other.id !== id && other.name.toLowerCase() === name.toLowerCase());
  if (isTaken) throw bad(field, 'Another has this name already.');
  return name;
}

function readUrl(typed: string): URL {
  if (!/^https?:\/\/\S+$/i.test(typed) || !URL.canParse(typed)) {
    throw bad('url', 'Give a whole address, beginning with https:// or http://.');
  }
  const url = new URL(typed);
  if (url.username || url.password) {
    throw bad('url', 'Leave the user and password out. Send them in an Authorization header instead.');
  }
  url.hash = '';
  if (url.href.length > HEALTH_LIMITS.urlChars) throw bad('url', `It is over ${HEALTH_LIMITS.urlChars} characters.`);
  return url;
}

/** A saved secret is kept only while it goes to the same origin, in the same way. */
function readCredential({ auth, ...typed }: Typed, url: URL, saved?: Environment): Partial<Environment> {
  const given = typed.secret?.trim();
  if (auth === 'none') {
    if (given) throw bad('auth', 'Choose how to send the token, or leave the token out.');
    return {};
  }
  const header = auth === 'header' ? (typed.header?.trim() ?? '') : undefined;
  if (header !== undefined && !HEADER_NAME.test(header)) {
    throw bad('header', 'Name a header such as X-Api-Key. Those that steer the request, such as Host, are not taken.');
  }
  if (!given) {
    if (!saved?.secret) throw bad('secret', 'Give the token or value to send.');
    if (saved.auth === auth && new URL(saved.url).origin === url.origin) return { header, secret: saved.secret };
    throw bad('secret', 'Type it again, since where or how it is sent has changed.');
  }
  if (given.length > HEALTH_LIMITS.secretChars) {
    throw bad('secret', `It is over ${HEALTH_LIMITS.secretChars} characters.`);
  }
  if (!/^[ -~]+$/.test(given)) throw bad('secret', 'It holds a line break, or a character that no header can carry.');
  return { header, secret: auth === 'bearer' ? given.replace(/^bearer +/i, '') : given };
}

const withItem = <T extends Named>(list: T[], item: T): T[] =>
  list.some(({ id }) => id === item.id) ? list.map((one) => (one.id === item.id ? item : one)) : [...list, item];

function serviceFor(services: Service[], { serviceId: id, newService }: Typed): Service {
  const known = services.find((service) => service.id === id);
  if (known) return known;
  if (!newService) throw gone('service');
  if (services.length >= HEALTH_LIMITS.services) {
    throw bad('name', `You have ${HEALTH_LIMITS.services} services, which is the most. Remove one first.`);
  }
  return { id, name: readName('name', { id, ...newService }, services), icon: newService.icon, environments: [] };
}

export function withEnvironment(services: Service[], typed: Typed): { services: Service[]; environment: Environment } {
  const service = serviceFor(services, typed);
  const { environments } = service;
  const id = typed.environmentId;
  const saved = environments.find((environment) => environment.id === id);
  if (!saved && !typed.isNew) throw gone('environment');
  if (!saved && environments.length >= HEALTH_LIMITS.environments) {
    throw bad('environment', `A service has at most ${HEALTH_LIMITS.environments} environments.`);
  }
  const name = readName('environment', { id, name: typed.environment }, environments);
  const url = readUrl(typed.url.trim());
  const environment = { id, name, url: url.href, auth: typed.auth, ...readCredential(typed, url, saved) };
  return {
    environment,
    services: withItem(services, { ...service, environments: withItem(environments, environment) }),
  };
}

export function renamed(services: Service[], { serviceId: id, name, icon }: RenameService['data']): Service[] {
  const service = services.find((one) => one.id === id);
  if (!service) throw gone('service');
  return withItem(services, { ...service, name: readName('name', { id, name }, services), icon });
}

export const without = (services: Service[], { serviceId, environmentId }: RemoveService['data']): Service[] =>
  services.flatMap((service) => {
    if (service.id !== serviceId) return [service];
    const environments = service.environments.filter(({ id }) => environmentId && id !== environmentId);
    return environments.length ? [{ ...service, environments }] : [];
  });
