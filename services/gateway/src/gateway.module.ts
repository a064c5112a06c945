import { Module } from '@nestjs/common';
import { doorProviders } from './door/index.js';
import { gitProviders } from './git/index.js';
import { webProviders } from './web/index.js';

@Module({ providers: [...doorProviders, ...gitProviders, ...webProviders] })
export class GatewayModule {}
