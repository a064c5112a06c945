import { Module } from '@nestjs/common';
import { doorProviders } from './door/index.js';
import { gitProviders } from './git/index.js';
import { findHomeRecipe } from './prepared/prepared-home.js';
import { RepoViews } from './repo/repo-views.js';
import { webProviders } from './web/index.js';

@Module({ providers: [...doorProviders, ...gitProviders, ...webProviders, RepoViews, findHomeRecipe] })
export class GatewayModule {}
