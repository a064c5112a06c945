import { Injectable, type Type } from '@nestjs/common';
import { ModuleRef } from '@nestjs/core';
import { Bus } from './bus.js';
import { EventStore } from './event-store.js';
import { Texts } from './texts.js';

/** What a handler, reactor or timer works with. */
@Injectable()
export class Context {
  readonly send: Bus['send'];
  /** Any other provider. */
  readonly get: <T>(token: Type<T>) => T;

  constructor(
    bus: Bus,
    readonly store: EventStore,
    readonly texts: Texts,
    modules: ModuleRef,
  ) {
    this.send = bus.send;
    this.get = (token) => modules.get(token, { strict: false });
  }
}
