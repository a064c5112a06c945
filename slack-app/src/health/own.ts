import { ReadHealth, Refusal, type HealthPart, type HealthSubject } from '#contracts';
import type { Context } from '#eventing';

const gone = (): Refusal =>
  new Refusal('no-such-service', 'You do not have that under Health. It may have been removed.');

export async function ownSubject(personId: string, id: string, { send }: Context): Promise<HealthSubject> {
  const subject = (await send(new ReadHealth({ personId }))).find((one) => one.id === id);
  if (!subject) throw gone();
  return subject;
}

/** `value` is a button's. */
export async function ownPart(personId: string, value: string, context: Context): Promise<[HealthSubject, HealthPart]> {
  const [subjectId = '', partId] = value.split('.');
  const subject = await ownSubject(personId, subjectId, context);
  const part = subject.parts.find(({ id }) => id === partId);
  if (!part) throw gone();
  return [subject, part];
}
