import { Module } from '@nestjs/common';
import { connections } from './connections/index.js';

@Module({ providers: [...connections] })
export class ConnectorsModule {}
