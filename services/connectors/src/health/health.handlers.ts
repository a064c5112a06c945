import { setTimeout as delay } from 'node:timers/promises';
import { ReadHealth, ReadHealthHistory, RefreshHealth, Refusal, RemoveService } from '#contracts';
import { RenameService, SaveEnvironment, type HealthPart } from '#contracts';
import { handler } from '#eventing';
import { Checker } from './checker.js';
import { historyOf, unlessStale } from './history.js';
import { Readings } from './readings.js';
import { ServiceStore } from './service-store.js';
import { renamed, withEnvironment, without, type Service } from './services.js';
import { requireSignedIn } from './signed-in.js';
import { environmentPart, subjectsOf, type Part } from './subjects.js';

/** Time for a sign-in and a probe that both hang. What takes longer goes on, and shows as being checked. */
const WAIT_MS = 25_000;

const readHealth = handler(ReadHealth, async ({ data: { personId } }, context) => {
  const [readings, now] = [context.get(Readings), new Date()];
  const [subjects, askedAt] = await Promise.all([subjectsOf(personId, context), readings.askedAt(personId)]);
  const view = async (part: Part): Promise<HealthPart> => {
    const { id, name, address } = part;
    const last = (await readings.of(personId, part, now)).at(-1);
    const checking = askedAt !== undefined && (!last || last.at < askedAt);
    return { id, name, address, checking, latest: last && !address ? unlessStale(last, now) : last };
  };
  return Promise.all(subjects.map(async (one) => ({ ...one, parts: await Promise.all(one.parts.map(view)) })));
});

const readHistory = handler(ReadHealthHistory, async ({ data: { personId, subjectId } }, context) => {
  const [readings, now] = [context.get(Readings), new Date()];
  const parts = (await subjectsOf(personId, context)).find(({ id }) => id === subjectId)?.parts ?? [];
  return Promise.all(
    parts.map(async (part) => ({ name: part.name, ...historyOf(await readings.of(personId, part, now), now) })),
  );
});

const refresh = handler(RefreshHealth, async ({ data: { personId, partId, wait } }, context) => {
  const all = (await subjectsOf(personId, context)).flatMap(({ parts }) => parts);
  const parts = all.filter(({ id }) => !partId || id === partId);
  if (!parts.length) return {};
  await requireSignedIn(personId, context);
  if (!partId) await context.get(Readings).noteAsked(personId, new Date());
  const done = context.get(Checker).check(personId, parts);
  if (wait) await Promise.race([done, delay(WAIT_MS, undefined, { ref: false })]);
  return {};
});

const saveEnvironment = handler(SaveEnvironment, async ({ data }, context) => {
  const { personId, testFirst } = data;
  const [store, checker] = [context.get(ServiceStore), context.get(Checker)];
  await requireSignedIn(personId, context);
  const part = environmentPart(withEnvironment(await store.of(personId), data).environment);
  const reading = testFirst ? await checker.test(personId, part) : undefined;
  if (reading?.state === 'down' || reading?.state === 'unknown') {
    throw new Refusal('bad-test', `Not saved. ${reading.detail}. Correct it, or untick Test first to save it anyway.`);
  }
  await store.change(personId, (services) => withEnvironment(services, data).services);
  if (reading) await context.get(Readings).add(personId, part, reading);
  else void checker.check(personId, [part]);
  return {};
});

const renameService = handler(RenameService, async ({ data }, { get }) => {
  await get(ServiceStore).change(data.personId, (services) => renamed(services, data));
  return {};
});

const partIdsOf = (services: Service[]): string[] =>
  services.flatMap(({ environments }) => environments.map(({ id }) => id));

const removeService = handler(RemoveService, async ({ data }, { get }) => {
  const before = await get(ServiceStore).change(data.personId, (services) => without(services, data));
  const left = partIdsOf(without(before, data));
  const removed = partIdsOf(before).filter((id) => !left.includes(id));
  await get(Readings).forget(data.personId, removed);
  return {};
});

export const healthHandlers = [readHealth, readHistory, refresh, saveEnvironment, renameService, removeService];
