import { Module } from '@nestjs/common';
import { catalogProviders } from './catalog/index.js';
import { connections } from './connections/index.js';

@Module({ providers: [...catalogProviders, ...connections] })
export class ConnectorsModule {}
