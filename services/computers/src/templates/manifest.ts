import { z } from 'zod';
import { TemplateName } from '#contracts';
import { flag, text, wholeNumber, words } from './scalars.js';

export const MAX_SERVICES = 12;
export const BUILD_STAGE = 'Build';

const names = z.array(TemplateName, { error: 'must be a list of services' }).min(1, 'is empty');
const seconds = wholeNumber(1, 7200);

const Service = z.strictObject({
  description: words(300),
  // Lower ports need a capability, and the kernel hands out higher ones to whoever asks.
  port: wholeNumber(1024, 32767).optional(),
  url: words(300).optional(),
  replaceable: flag.default(false),
});

const Stage = z
  .strictObject({ name: words(40), start: names.optional(), run: names.optional(), seconds: seconds.default(300) })
  .refine(({ start, run }) => !start !== !run, 'must have either start or run');
export type Stage = z.infer<typeof Stage>;

/** A template's `template.yaml`. */
export const Manifest = z.strictObject(
  {
    title: words(70),
    description: words(300),
    notes: text.trim().max(4000).optional(),
    buildSeconds: seconds.default(1800),
    services: z
      .record(TemplateName, Service, { error: 'must give each service by a lower-case name' })
      .refine((services) => Object.keys(services).length <= MAX_SERVICES, `has more than ${MAX_SERVICES}`),
    stages: z.array(Stage, { error: 'must be a list' }).min(1, 'is empty'),
  },
  { error: ({ code }) => (code === 'invalid_type' ? 'must hold title, description, services and stages' : undefined) },
);
export type Manifest = z.infer<typeof Manifest>;
