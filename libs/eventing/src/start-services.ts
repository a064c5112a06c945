import 'reflect-metadata';
import { Module, type DynamicModule, type INestApplicationContext, type Type } from '@nestjs/common';
import { ModulesContainer, NestFactory } from '@nestjs/core';
import { CommandBus, CqrsModule, QueryBus } from '@nestjs/cqrs';
import { z } from 'zod';
import { Rates, Settings } from '#platform';
import { EventingAdmin, knownReadModels } from './admin.js';
import { Blobs } from './blobs.js';
import { Buckets } from './buckets.js';
import { Bus } from './bus.js';
import { Connection } from './connection.js';
import { Context } from './context.js';
import { Copies } from './copies.js';
import { EventStore } from './event-store.js';
import { MessageHandler } from './handlers.js';
import { Leases } from './leases.js';
import { Live } from './live.js';
import { Locks } from './locks.js';
import { LogFeed } from './log-feed.js';
import { ensureConsumer, PATIENCE, ReactorRun, type Patience } from './reactor-run.js';
import { Reactor } from './reactor.js';
import { ReadModel } from './read-model.js';
import { Readiness } from './readiness.js';
import { raiseReplicas } from './replicas.js';
import { Secrets } from './secrets.js';
import { pause } from './signals.js';
import { NewHomes } from './new-homes.js';
import { SetupSteps } from './setup-steps.js';
import { Texts } from './texts.js';
import { Timer } from './timer.js';
import { Transcripts } from './transcripts.js';

const DRAIN_MS = 3000;

export interface ServicesOptions {
  settings: Settings;
  /** Nest modules by service name. With none, the result is only a client: `send`, and `get(EventingAdmin)`. */
  services: Record<string, Type>;
  /** Keeps the services' projections and runs nothing else of them, so nothing reacts, connects or listens. */
  projectionsOnly?: boolean;
  /** Projects and answers, but runs no reactor or timer. */
  passive?: boolean;
  patience?: Patience;
}

export interface RunningServices extends Pick<Context, 'send' | 'get'> {
  close(): Promise<void>;
}

@Module({})
class Root {}

const readModelsOf = (module: Type): Type[] =>
  ((Reflect.getMetadata('providers', module) ?? []) as Type[]).filter(
    (provider) => provider.prototype instanceof ReadModel,
  );

function rootModule({ settings, services, projectionsOnly }: ServicesOptions, connection: Connection): DynamicModule {
  const shared = [
    ...[Blobs, Buckets, Bus, Context, Copies, EventStore, EventingAdmin, Leases, Live, Locks, LogFeed],
    ...[NewHomes, Rates, Secrets, SetupSteps, Texts, Transcripts],
    { provide: Settings, useValue: settings },
    { provide: Connection, useValue: connection },
  ];
  const modules = Object.values(services);
  const imports = [CqrsModule.forRoot(), ...(projectionsOnly ? [] : modules)];
  const providers = [...shared, ...(projectionsOnly ? modules.flatMap(readModelsOf) : [])];
  return { module: Root, global: true, imports, providers, exports: shared };
}

function providersOf<T>(app: INestApplicationContext, kind: abstract new (...parts: never[]) => T): T[] {
  return [...app.get(ModulesContainer).values()]
    .flatMap(({ providers }) => [...providers.values()].map(({ instance }) => instance))
    .filter((instance): instance is T => instance instanceof kind);
}

/**
 * Runs services in this process. A module's `onApplicationBootstrap` comes before any handler answers, so it may
 * start listening but must not wait for a command or query.
 */
export async function startServices(options: ServicesOptions): Promise<RunningServices> {
  const connection = await Connection.open(options.settings.natsUrl, options.settings.natsReplicas);
  const app = await NestFactory.createApplicationContext(rootModule(options, connection), {
    logger: false,
    abortOnError: false,
  }).catch(async (error: unknown) => {
    await connection.close();
    throw error;
  });
  const context = app.get(Context);

  const close = async (): Promise<void> => {
    app.get(Bus).stopWaiting();
    const drained = new AbortController();
    await Promise.race([app.get(Leases).releaseAll(), pause(DRAIN_MS, drained.signal)]);
    drained.abort();
    await app.close();
    await connection.close();
    await Promise.all(providersOf(app, ReadModel).map(({ schema }) => schema.close()));
  };

  try {
    if (!options.passive && connection.replicas > 1) await raiseReplicas(connection);
    if (!options.passive) app.get(Copies).join(Object.keys(options.services));
    await startReadModels(app);
    if (!options.passive) await startReactorsAndTimers(app, options.patience ?? PATIENCE);
    serveMessages(app);
    if (!options.projectionsOnly) reportReadiness(app, Object.keys(options.services));
    await connection.nats.flush();
  } catch (error) {
    await close();
    throw error;
  }
  return { send: context.send, get: context.get, close };
}

async function startReadModels(app: INestApplicationContext): Promise<void> {
  const known = knownReadModels(app.get(Buckets));
  for (const model of providersOf(app, ReadModel)) {
    await model.schema.open();
    if (!(await known.get(model.name))) await known.put(model.name, model.name);
    app.get(Leases).keep(`rows.${model.name}`, (lease) => model.maintain(lease));
  }
}

async function startReactorsAndTimers(app: INestApplicationContext, patience: Patience): Promise<void> {
  const [leases, context] = [app.get(Leases), app.get(Context)];
  const reactors = providersOf(app, Reactor);
  await Promise.all(reactors.map((reactor) => ensureConsumer(app.get(Connection), reactor)));
  for (const reactor of reactors) {
    leases.keep(`reactor.${reactor.name}`, (lease) => ReactorRun.during(lease, reactor, context, patience));
  }
  for (const timer of providersOf(app, Timer)) {
    leases.keep(`timer.${timer.name}`, (lease) => timer.runUntil(lease, context));
  }
}

function serveMessages(app: INestApplicationContext): void {
  const [commands, queries] = [app.get(CommandBus), app.get(QueryBus)];
  for (const { handles } of providersOf(app, MessageHandler)) {
    app
      .get(Bus)
      .serve(handles, (message) => (handles.kind === 'query' ? queries.execute(message) : commands.execute(message)));
  }
}

function reportReadiness(app: INestApplicationContext, services: string[]): void {
  for (const service of services) {
    const checks = providersOf(app, Readiness).filter((readiness) => readiness.service === service);
    const models = providersOf(app, ReadModel).filter(({ name }) => name === service);
    app.get(Live).listen(`ready.${service}`, z.unknown(), async () => {
      for (const model of models) await (await model.current()).query('SELECT 1');
      const missing = await Promise.all(checks.map(async ({ check }) => check(app.get(Context))));
      return missing.filter((reason) => reason !== undefined);
    });
  }
}
