import { z } from 'zod';
import { ConfigKeys } from '#contracts';

type Schema = z.core.JSONSchema.BaseSchema;

/** 1 to 50, in quotes. */
const QUOTED_PLACES = '^([1-9]|[1-4][0-9]|50)$';

const orEmpty = ({ description, ...schema }: Schema): Schema => ({ description, anyOf: [schema, { type: 'null' }] });

/** An editor reads `true` and `3` by YAML's types, where the parser takes any scalar as text, and none as unset. */
function loosened(schema: Schema): Schema {
  const { type, pattern, properties, required, items, additionalProperties: entry } = schema;
  if (type === 'string') return pattern ? schema : { ...schema, type: ['string', 'number', 'boolean'] };
  if (type === 'integer') return { ...schema, type: ['integer', 'string'], pattern: QUOTED_PLACES };
  if (items) return { ...schema, items: loosened(items as Schema) };
  if (typeof entry === 'object') return { ...schema, additionalProperties: orEmpty(loosened(entry)) };
  if (!properties) return schema;
  const keys = Object.entries(properties as Record<string, Schema>).map(([key, value]) => [
    key,
    required?.includes(key) ? loosened(value) : orEmpty(loosened(value)),
  ]);
  return { ...schema, properties: Object.fromEntries(keys) };
}

/** What docs/adjutant.project.schema.json holds. scripts/schema.js writes it. */
export function projectFileSchema(): Schema {
  const schema = loosened(z.toJSONSchema(ConfigKeys, { target: 'draft-7', io: 'input' }));
  return { title: 'Adjutant project file', ...schema, type: ['object', 'null'] };
}
