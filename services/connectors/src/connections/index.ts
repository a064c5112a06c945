import { ConnectionCatalogue } from './catalogue.js';
import { connectionHandlers } from './connection.handlers.js';
import { ConnectionVault } from './vault.js';

export const connections = [ConnectionCatalogue, ConnectionVault, ...connectionHandlers];
