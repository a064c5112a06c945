import { z } from 'zod';
import { TemplateName } from '#contracts';
import { bytes, flag, milliseconds, orShort, text, wholeNumber } from './scalars.js';

const SHARED_NETWORK = "a stack shares its computer's localhost, and has no other network";
const NO_PRIVILEGE = 'a stack has no more privilege than its computer';
const NOTHING_OF_HOST = 'a stack sees nothing of the host';

const FORBIDDEN: Record<string, string[]> = {
  [SHARED_NETWORK]: ['ports', 'network_mode', 'networks', 'links', 'extra_hosts', 'dns', 'hostname'],
  [NO_PRIVILEGE]: ['privileged', 'cap_add', 'security_opt', 'sysctls', 'pid', 'ipc', 'uts', 'userns_mode', 'cgroup'],
  [NOTHING_OF_HOST]: ['devices', 'volumes_from', 'env_file', 'secrets', 'configs', 'extends'],
};

const forbidden = Object.fromEntries(
  Object.entries(FORBIDDEN).flatMap(([why, keys]) =>
    keys.map((key) => [key, z.never({ error: `is not allowed: ${why}` }).optional()]),
  ),
) as Record<never, z.ZodNever>;

const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

const withoutExtensions = (value: unknown): unknown =>
  isMap(value) ? Object.fromEntries(Object.entries(value).filter(([key]) => !key.startsWith('x-'))) : value;

/** Compose would fill in `$NAME` from the host's environment. */
const literal = text
  .refine((value) => !/\$[{\w]/.test(value.replaceAll('$$', '')), 'takes no variable from the host: write $$ for a $')
  .transform((value) => value.replaceAll('$$', () => '$'));

const commandLine = z.array(literal, { error: 'must be a list, like [sh, -c, "…"]' });
const path = text.regex(/^\/[^:]*$/, 'must be an absolute path');

const pairOf = (entry: unknown): [string, string | undefined] => {
  const [name = '', ...value] = String(entry).split('=');
  return [name, value.length ? value.join('=') : undefined];
};
const variables = orShort(
  (value) => (Array.isArray(value) ? Object.fromEntries(value.map(pairOf)) : value),
  z.record(text, literal, { error: 'must give each variable a value' }),
);

const Build = z.strictObject({
  context: text.default('.'),
  dockerfile: text.default('Dockerfile'),
  target: text.optional(),
  args: variables.default({}),
});
export type Build = z.infer<typeof Build>;

const Healthcheck = z.strictObject({
  test: orShort(
    (value) => (typeof value === 'string' ? ['CMD-SHELL', value] : value),
    commandLine.refine(
      ([kind = '', first]) => /^CMD(-SHELL)?$/.test(kind) && first,
      'must start with CMD or CMD-SHELL',
    ),
  ),
  interval: milliseconds.default(2000),
  timeout: milliseconds.default(10_000),
  start_period: milliseconds.default(0),
  /** With none, only the stage's time limit ends the wait. */
  retries: wholeNumber(1, 100_000).default(100_000),
});

const Mount = text
  .regex(/^\w[\w.-]*:\/[^:]*(:r[ow])?$/, `must be a named volume, like data:/var/lib/data, since ${NOTHING_OF_HOST}`)
  .transform((mount) => {
    const [volume = '', target = '', mode] = mount.split(':');
    return { volume, target, readOnly: mode === 'ro' };
  });

const CPUS = 'must be a number from 0.1 to 64';

const Service = z
  .strictObject({
    ...forbidden,
    image: text.regex(/^\w[\w./:@-]*$/, 'must name an image').optional(),
    build: orShort((value) => (typeof value === 'string' ? { context: value } : value), Build).optional(),
    entrypoint: commandLine.optional(),
    command: commandLine.optional(),
    environment: variables.default({}),
    user: text.optional(),
    working_dir: path.optional(),
    healthcheck: Healthcheck.optional(),
    depends_on: orShort((value) => (isMap(value) ? Object.keys(value) : value), z.array(TemplateName)).default([]),
    volumes: z.array(Mount).default([]),
    tmpfs: orShort((value) => (typeof value === 'string' ? [value] : value), z.array(path)).default([]),
    read_only: flag.default(false),
    mem_limit: bytes.pipe(z.number().min(2 ** 24, 'must be at least 16m')).default(2 ** 30),
    cpus: text.transform(Number).pipe(z.number(CPUS).min(0.1, CPUS).max(64, CPUS)).default(1),
    pids_limit: wholeNumber(8, 32_768).default(512),
  })
  .refine(({ image, build }) => !image !== !build, 'must have either image or build');
export type Service = z.infer<typeof Service>;

const PlainVolume = z.union([z.enum(['', '~', 'null']), z.null(), z.strictObject({})], {
  error: `takes no options, since ${NOTHING_OF_HOST}`,
});

/** The part of the Compose format that a template may use. Anything else is refused, never ignored. */
export const ComposeFile = orShort(
  withoutExtensions,
  z.strictObject(
    {
      name: text.optional(),
      version: text.optional(),
      networks: z.never({ error: `is not allowed: ${SHARED_NETWORK}` }).optional(),
      services: z.record(TemplateName, orShort(withoutExtensions, Service), {
        error: 'must give each service by a lower-case name',
      }),
      volumes: z.record(text.regex(/^\w[\w.-]*$/), PlainVolume).default({}),
    },
    { error: ({ code }) => (code === 'invalid_type' ? 'must hold services' : undefined) },
  ),
);
export type ComposeFile = z.infer<typeof ComposeFile>;
