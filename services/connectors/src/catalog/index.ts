import { catalogActions } from './catalog.actions.js';
import { catalogQueries } from './catalog.queries.js';

export const catalogProviders = [...catalogActions, ...catalogQueries];
