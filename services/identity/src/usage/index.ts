import { capsHandlers } from './caps.handlers.js';
import { usageHandlers } from './usage.handlers.js';
import { UsageRows } from './usage.rows.js';

export const usageProviders = [...usageHandlers, ...capsHandlers, UsageRows];
