import { z } from 'zod';
import { scalars } from '#platform';

export const { flag, text, wholeNumber, words } = scalars;

/** A number with units, such as `1m30s` or `512m`. */
function quantity(units: Record<string, number>, error: string): z.ZodType<number, string> {
  const part = `(\\d+(?:\\.\\d+)?)(${Object.keys(units).join('|')})`;
  const sum = (value: string): number =>
    [...value.matchAll(new RegExp(part, 'g'))].reduce(
      (total, [, count, unit = '']) => total + Number(count) * (units[unit] ?? 0),
      0,
    );
  return text
    .toLowerCase()
    .regex(new RegExp(`^(${part})+$`), error)
    .transform((value) => Math.round(sum(value)));
}

export const milliseconds = quantity({ ms: 1, s: 1000, m: 60_000, h: 3_600_000 }, 'must be a time like 30s or 1m30s');
export const bytes = quantity({ mb: 2 ** 20, gb: 2 ** 30, m: 2 ** 20, g: 2 ** 30 }, 'must be a size like 512m or 2g');

/** Takes a short way to write something as the long way, so that an error can name the key inside it. */
export const orShort = <S extends z.ZodType>(expand: (value: unknown) => unknown, schema: S): z.ZodType<z.output<S>> =>
  z.preprocess(expand, schema);
