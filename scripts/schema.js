import { writeFile } from 'node:fs/promises';
import { format, resolveConfig } from 'prettier';
import { projectFileSchema } from '../dist/services/ledger/src/config/json-schema.js';

const filepath = 'docs/adjutant.project.schema.json';
const options = { ...(await resolveConfig(filepath)), filepath };
await writeFile(filepath, await format(JSON.stringify(projectFileSchema()), options));
