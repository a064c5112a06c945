import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { PauseWriting, ResumeWriting } from '#contracts';
import { EventStore } from '#eventing';
import { writing } from '../../services/approvals/src/writing/writing.js';
import { startServers } from '../support/servers.js';
import { runServices } from '../support/services.js';
import { withCleanUp, type Defer } from './contenders.js';
import { figure, median } from './figures.js';

const WRITERS = 16;
/** About what a turn's lane, a card or a task takes. Emmett reads the whole stream for each, so more would flatter us. */
const COMMANDS_PER_AGGREGATE = 10;
const ROUNDS = 5;
const ROUND_MS = 3000;

/** Gives the number of events that it stored. */
type Handle = (command: PauseWriting | ResumeWriting) => Promise<number>;

async function commandsPerSecond(handle: Handle) {
  const began = performance.now();
  let stored = 0;
  const write = async () => {
    while (performance.now() - began < ROUND_MS) {
      const id = randomUUID();
      for (let sent = 0; sent < COMMANDS_PER_AGGREGATE; sent++) {
        const Command = sent % 2 ? ResumeWriting : PauseWriting;
        const events = await handle(new Command(id, { by: 'ada', at: new Date().toISOString() }));
        stored += events;
      }
    }
  };
  await Promise.all(Array.from({ length: WRITERS }, write));
  return (stored * 1000) / (performance.now() - began);
}

async function emmettOn(databaseUrl: string, defer: Defer): Promise<Handle> {
  const cwd = join(import.meta.dirname, 'emmett');
  execFileSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], { cwd, stdio: ['ignore', 2, 2] });
  const { CommandHandler, getPostgreSQLEventStore, pg } = await import('./emmett/index.js');
  const pool = new pg.Pool({ connectionString: databaseUrl, max: WRITERS });
  // `end` resolves before its sockets have closed, so they may still hear the server stop.
  defer(() => pool.on('error', () => undefined).end());
  const store = getPostgreSQLEventStore(databaseUrl, { connectionOptions: { pool } });
  await store.schema.migrate();
  const handle = CommandHandler({ evolve: writing.evolve, initialState: () => undefined });
  return async (command) =>
    (await handle(store, command.streamId, (state) => writing.decide(state, command))).newEvents.length;
}

export const measureCommands = () =>
  withCleanUp(async (defer) => {
    const servers = await startServers();
    defer(servers.stop);
    const services = await runServices(servers, {});
    defer(services.close);
    const ours: Handle = async (command) => (await services.get(EventStore).run(writing, command)).events.length;
    const emmett = await emmettOn(servers.databaseUrl, defer);
    const rates = { ours: [] as number[], emmett: [] as number[] };
    for (let round = 0; round < ROUNDS; round++) {
      rates.ours.push(await commandsPerSecond(ours));
      rates.emmett.push(await commandsPerSecond(emmett));
    }
    return { commands: figure(median(rates.ours), median(rates.emmett)) };
  });
