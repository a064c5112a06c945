import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Settings } from '#platform';
import { findNats } from '../../services/cli/src/programs/server-programs.js';
import { startPostgres } from '../../services/cli/src/servers/postgres.js';
import { Child } from '../../services/cli/src/supervisor/child.js';
import { LogFile, logPath } from '../../services/cli/src/supervisor/log-file.js';
import { Supervisor } from '../../services/cli/src/supervisor/supervisor.js';
import { freePort } from '../../services/cli/src/system/ports.js';
import { until } from './until.js';

const FORM_MS = 20_000;
const FORM_ATTEMPTS = 5;

interface StreamReport {
  name: string;
  state: { messages: number };
  cluster: { leader?: string };
  consumer_detail?: { name: string }[];
}

interface Report {
  status?: string;
  meta_cluster?: { replicas?: { current: boolean; offline?: boolean }[] };
  account_details?: { stream_detail?: StreamReport[] }[];
}

/** Three NATS servers, set up as docs/cluster.md says, and one PostgreSQL. A killed server stays dead. */
export async function startCluster() {
  const home = await mkdtemp(join(tmpdir(), 'adjutant-'));
  const settings = new Settings({ ADJUTANT_HOME: home, ADJUTANT_CACHE: process.env.ADJUTANT_CACHE });
  const program = await findNats(settings.cache);
  const nodes = await Promise.all(
    ['n1', 'n2', 'n3'].map(async (name) => ({
      name,
      port: await freePort(),
      routePort: await freePort(),
      httpPort: await freePort(),
    })),
  );
  const children = new Map<string, Child>();
  const supervisor = new Supervisor(home);

  /** What a server's monitoring port says, or nothing if it is down. */
  const ask = (name: string, path: string) =>
    fetch(`http://127.0.0.1:${nodes.find((node) => node.name === name)!.httpPort}${path}`).then(
      (response) => response.json() as Promise<Report>,
      () => undefined,
    );

  async function launch({ name, port, routePort, httpPort }: (typeof nodes)[number]) {
    const config = join(home, `${name}.conf`);
    await writeFile(
      config,
      `server_name: ${name}
listen: "127.0.0.1:${port}"
http: "127.0.0.1:${httpPort}"
authorization { user: adjutant, password: secret, timeout: 10 }
jetstream { store_dir: "${join(home, name)}", sync_interval: always, max_file_store: 1000TB }
cluster {
  name: adjutant
  listen: "127.0.0.1:${routePort}"
  ping_interval: "5s"
  ping_max: 2
  authorization { user: route, password: secret, timeout: 10 }
  routes: [${nodes.map((node) => `"nats://route:secret@127.0.0.1:${node.routePort}"`).join(', ')}]
}`,
    );
    const isReady = async () => (await ask(name, '/healthz'))?.status === 'ok';
    const spec = { name, command: program.path, args: ['--config', config], stopSignal: 'SIGINT' as const, isReady };
    const child = new Child(spec, new LogFile(logPath(home, name)), () => undefined);
    children.set(name, child);
    await child.untilReady();
  }

  async function kill(name: string) {
    const child = children.get(name);
    children.delete(name);
    if (child?.pid) process.kill(child.pid, 'SIGKILL');
    await child?.ended;
  }

  async function stop() {
    await Promise.all([...children.keys()].map(kill));
    await supervisor.stop();
    await rm(home, { recursive: true, force: true, maxRetries: 3 });
  }

  /** The streams that one server keeps, with their consumers. */
  const streamsOn = async (name: string) =>
    (await ask(name, '/jsz?consumers=true&config=true'))?.account_details?.[0]?.stream_detail ?? [];

  /** The running server that says that it leads a stream. */
  const leaderOf = (stream: string) =>
    until(`a leader of ${stream}`, async () => {
      for (const name of children.keys()) {
        if ((await streamsOn(name)).some((one) => one.name === stream && one.cluster.leader === name)) return name;
      }
    });

  // A server is healthy before the leader has heard enough of it to give it a stream.
  async function leaderKnowsAll() {
    const views = await Promise.all(nodes.map(({ name }) => ask(name, '/jsz')));
    return views.some(
      (view) => view?.meta_cluster?.replicas?.filter(({ current, offline }) => current && !offline).length === 2,
    );
  }

  /** Now and then new servers that start together leave one of them out for good. Nothing is stored yet. */
  async function form() {
    for (let attempt = 1; ; attempt++) {
      let ready = 0;
      const launches = Promise.allSettled(nodes.map((node) => launch(node).then(() => ready++)));
      try {
        return await until('the cluster to form', () => ready === nodes.length && leaderKnowsAll(), FORM_MS);
      } catch (error) {
        if (attempt === FORM_ATTEMPTS) throw error;
      }
      await Promise.all([...children.values()].map((child) => child.stop()));
      await launches;
      for (const { name } of nodes) await rm(join(home, name), { recursive: true, force: true });
    }
  }

  try {
    await form();
    return {
      home,
      natsUrl: nodes.map(({ port }) => `nats://adjutant:secret@127.0.0.1:${port}`).join(','),
      databaseUrl: await startPostgres(settings, supervisor),
      names: nodes.map(({ name }) => name),
      streamsOn,
      leaderOf,
      kill,
      /** As if its machine had died: no socket closes. */
      freeze: (name: string) => process.kill(children.get(name)!.pid!, 'SIGSTOP'),
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}

export type Cluster = Awaited<ReturnType<typeof startCluster>>;
