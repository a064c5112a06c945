import { mkdir, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import pg from 'pg';
import { messageOf, OperatorError, readIfPresent, run, writePrivateFile, type Settings } from '#platform';
import { findPostgres } from '../programs/server-programs.js';
import type { Supervisor } from '../supervisor/supervisor.js';
import { freePort, LOOPBACK } from '../system/ports.js';
import { passwordOf, scramVerifier, USER } from './password.js';
import { postgresUser, type PostgresUser } from './postgres-user.js';

/** Starts the home's own PostgreSQL and gives its URL. */
export async function startPostgres({ home, cache }: Settings, supervisor: Supervisor): Promise<string> {
  const folder = join(home, 'postgres');
  const major = Number(readIfPresent(join(folder, 'data', 'PG_VERSION'))) || undefined;
  const user = await postgresUser(await findPostgres(cache, major), folder);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const password = passwordOf('postgres', home);
  await user.give(folder);
  if (!major) await createCluster(folder, user, password);

  const port = await freePort();
  const url = `postgres://${USER}:${password}@${LOOPBACK}:${port}/postgres`;
  // No Unix socket: its path may be at most 107 bytes long.
  const options = { listen_addresses: LOOPBACK, port, unix_socket_directories: '', jit: 'off' };
  const flags = Object.entries(options).map(([name, value]) => `--${name}=${value}`);
  await supervisor.start({
    name: 'postgres',
    ...user.invoke('postgres', ['-D', join(user.folder, 'data'), ...flags]),
    stopSignal: 'SIGINT',
    isReady: () => accepts(url, folder),
  });
  return url;
}

/** Made under another name first, so that an interrupted start never leaves half a cluster in place. */
async function createCluster(folder: string, user: PostgresUser, password: string): Promise<void> {
  await rm(join(folder, 'draft'), { recursive: true, force: true, maxRetries: 5 });
  writePrivateFile(join(folder, 'verifier'), scramVerifier(password));
  await user.give(join(folder, 'verifier'));
  const { command, args, env } = user.invoke('initdb', [
    `--pgdata=${join(user.folder, 'draft')}`,
    `--username=${USER}`,
    `--pwfile=${join(user.folder, 'verifier')}`,
    '--auth=scram-sha-256',
    '--encoding=UTF8',
    '--locale=C',
  ]);
  await run(command, args, { env, cwd: '/' }).catch((error) => {
    throw new OperatorError(`postgres cannot create its data in ${folder}: ${messageOf(error)}`);
  });
  await rm(join(folder, 'verifier'));
  await rename(join(folder, 'draft'), join(folder, 'data'));
}

const WRONG_PASSWORD = '28P01';

async function accepts(connectionString: string, folder: string): Promise<boolean> {
  const client = new pg.Client({ connectionString, ssl: false, connectionTimeoutMillis: 5000 });
  client.on('error', () => undefined);
  try {
    await client.connect();
    return true;
  } catch (error) {
    if (!(error instanceof pg.DatabaseError && error.code === WRONG_PASSWORD)) return false;
    throw new OperatorError(
      `postgres was made with another secret.key; delete ${folder}, which is rebuilt from the log`,
    );
  } finally {
    await client.end();
  }
}
