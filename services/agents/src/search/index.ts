import { MemoryRows } from './passage.rows.js';
import { searchQueries } from './search.queries.js';

export const searchProviders = [MemoryRows, ...searchQueries];
