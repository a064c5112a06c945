import { Module } from '@nestjs/common';
import { callProviders } from './calls/index.js';
import { catalogProviders } from './catalog/index.js';
import { connections } from './connections/index.js';
import { forgetDeparted } from './departed.js';
import { health } from './health/index.js';
import { accessProviders } from './credentials/index.js';

@Module({
  providers: [...callProviders, ...catalogProviders, ...accessProviders, ...connections, ...health, forgetDeparted],
})
export class ConnectorsModule {}
