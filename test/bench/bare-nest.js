// The baseline for memory: everything that the services import, in a Nest process that runs none of it.
import 'reflect-metadata';
import { Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { SERVICES } from '#platform';
import { loadModules } from '../../dist/services/cli/src/services/modules.js';

class Empty {}
Module({})(Empty);

await loadModules(SERVICES);
await NestFactory.createApplicationContext(Empty, { logger: false });
process.on('message', () => undefined);
process.send('idle');
