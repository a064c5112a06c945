import { z } from 'zod';

const MAX_DEPTH = 6;
const MAX_CHARS = 12_000;

const Type = z.enum(['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']);
const Scalar = z.union([z.string(), z.number(), z.boolean(), z.null()]);
const Key = z.string().regex(/^[\w.-]{1,64}$/);
const absent = z.never().optional();

type Schema = Record<string, unknown>;

/** Keywords that are not listed only narrow a value, which the server checks anyway, so they are dropped. */
function schemaWithin(depth: number): z.ZodType<Schema> {
  const inner = depth ? schemaWithin(depth - 1) : z.never();
  return z
    .object({
      type: z.union([Type, z.array(Type).min(1)]).optional(),
      description: z.string().optional(),
      enum: z.array(Scalar).min(1).optional(),
      const: Scalar.optional(),
      default: Scalar.optional().catch(undefined),
      minimum: z.number().optional(),
      maximum: z.number().optional(),
      properties: z.record(Key, inner).optional(),
      required: z.array(Key).optional(),
      additionalProperties: z.union([z.boolean(), inner]).optional(),
      items: inner.optional(),
      anyOf: z.array(inner).min(1).optional(),
      $ref: absent,
      oneOf: absent,
      allOf: absent,
      prefixItems: absent,
    })
    .refine(({ type, items }) => items || ![type].flat().includes('array'))
    .refine(({ required = [] }) => new Set(required).size === required.length)
    .refine(({ required = [], properties = {} }) => required.every((key) => key in properties));
}

const Plain = schemaWithin(MAX_DEPTH);

/**
 * A server's schema in the part of JSON Schema that every model's API takes, or nothing if it needs more. An API
 * refuses a whole request for one tool that it does not like.
 */
export function plainSchema(schema: unknown): Schema | undefined {
  const { data } = Plain.safeParse(schema);
  if (data?.type !== 'object' || data.anyOf || data.enum || 'const' in data) return undefined;
  const plain = { ...data, properties: data.properties ?? {} };
  return JSON.stringify(plain).length <= MAX_CHARS ? plain : undefined;
}
