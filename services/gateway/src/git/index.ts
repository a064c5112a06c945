import type { Provider } from '@nestjs/common';
import { carryOutWhenGranted } from '../cards/carry-out.js';
import { GitProxy } from './git-proxy.js';
import { MirrorNews } from './mirror-news.js';
import { Mirrors } from './mirrors.js';
import { serviceSources } from './service-sources.js';
import { removeMirrorsOfDeletedProjects } from './unused-mirrors.js';

export { GitProxy };

export const gitProviders: Provider[] = [
  GitProxy,
  Mirrors,
  MirrorNews,
  carryOutWhenGranted,
  removeMirrorsOfDeletedProjects,
  ...serviceSources,
];
