import { checkHandlers } from './checks.js';
import { lookProviders } from './look.js';
import { readPullState } from './pull-state.js';
import { publishVerdicts } from './verdict-check.js';

export const pullProviders = [readPullState, publishVerdicts, ...checkHandlers, ...lookProviders];
