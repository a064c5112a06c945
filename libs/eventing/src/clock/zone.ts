import { Refusal } from '#contracts';

export const DAY_MS = 86_400_000;

function resolved(timeZone: string): string | undefined {
  try {
    return new Intl.DateTimeFormat('en', { timeZone }).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}

/** Takes any letter case, spaces for underscores, and a city alone. */
export function parseZone(typed: string): string {
  const name = typed
    .trim()
    .replace(/\s*\/\s*/g, '/')
    .replace(/\s+/g, '_')
    .toLowerCase();
  // Intl reads EST as Panama, which has no summer time, so abbreviations are not passed to it.
  const zone = name.includes('/')
    ? resolved(name)
    : Intl.supportedValuesOf('timeZone').find((one) => one.toLowerCase().endsWith(`/${name}`));
  if (zone === 'UTC' || resolved(name) === 'UTC') return 'UTC';
  if (!zone) {
    throw new Refusal('bad-zone', `"${typed.trim()}" is not a time zone. Write one like America/New_York, or UTC.`);
  }
  if (!name.includes('/') || zone.toLowerCase() === name) return zone;
  // Intl answers with old names, such as Calcutta for Kolkata.
  return name.replace(/^us(?=\/)|(?<![a-z])[a-z]/g, (letters) => letters.toUpperCase());
}

const formats = new Map<string, Intl.DateTimeFormat>();

/** How far the zone's clocks are ahead of UTC at this instant, in milliseconds. */
export function offsetAt(instant: number, timeZone: string): number {
  const format = formats.get(timeZone) ?? new Intl.DateTimeFormat('en', { timeZone, timeZoneName: 'longOffset' });
  formats.set(timeZone, format);
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(format.format(instant)) ?? [];
  return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

/**
 * When the zone's clocks show `wall`, which is written as if it were UTC. Of a time that they show twice it is the
 * first, and one that they skip moves on by as much as they did.
 */
export function instantOf(wall: number, zone: string): number {
  const [before, after] = [offsetAt(wall - DAY_MS, zone), offsetAt(wall + DAY_MS, zone)];
  return wall - ([before, after].find((offset) => offsetAt(wall - offset, zone) === offset) ?? before);
}
