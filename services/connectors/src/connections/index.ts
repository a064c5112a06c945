import { ConnectionCatalogue } from './catalogue.js';
import { cliRunHandlers } from './cli-run.handlers.js';
import { CliRunRows } from './cli-run.rows.js';
import { connectionHandlers } from './connection.handlers.js';
import { ConnectionVault } from './vault.js';

export const connections = [ConnectionCatalogue, ConnectionVault, CliRunRows, ...connectionHandlers, ...cliRunHandlers];
