import { Module } from '@nestjs/common';
import { catalogProviders } from './catalog/index.js';
import { connections } from './connections/index.js';
import { accessProviders } from './credentials/index.js';

@Module({ providers: [...catalogProviders, ...accessProviders, ...connections] })
export class ConnectorsModule {}
