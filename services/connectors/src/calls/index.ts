import { callConnector } from './call-connector.js';
import { callQueries } from './call.queries.js';
import { CallRows } from './call.rows.js';
import { listConnectorTools } from './list-tools.js';

export const callProviders = [CallRows, callConnector, listConnectorTools, ...callQueries];
