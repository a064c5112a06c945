import { Module } from '@nestjs/common';
import { doorProviders } from './door/index.js';
import { gitProviders } from './git/index.js';

@Module({ providers: [...doorProviders, ...gitProviders] })
export class GatewayModule {}
