import { Pages } from './pages.js';
import { WebSearch } from './web-search.js';

export const webProviders = [Pages, WebSearch];
