import { Module } from '@nestjs/common';
import { WebServer } from './web-server.js';

@Module({ providers: [WebServer] })
export class WebModule {}
