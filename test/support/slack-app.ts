import { randomUUID } from 'node:crypto';
import { AddMember, BindChannel, CreateProject, CreateWorkspace, RegisterPerson, SignIn } from '#contracts';
import { endTurn, ListRunningTurns, REPLY_DELTAS, type Turn, type TurnOutcome } from '#contracts';
import { Live, Transcripts } from '#eventing';
import { AgentsModule } from '../../services/agents/src/index.js';
import { ApprovalsModule } from '../../services/approvals/src/index.js';
import { ConnectorsModule } from '../../services/connectors/src/index.js';
import { IdentityModule } from '../../services/identity/src/index.js';
import { LedgerModule } from '../../services/ledger/src/index.js';
import { SlackAppModule } from '../../slack-app/src/index.js';
import { PACE } from '../../slack-app/src/replies/live-lines.js';
import { startTestPlayground } from './playground.js';
import { startServers } from './servers.js';
import { runServices } from './services.js';
import { until } from './until.js';

type Address = { channel: string; ts: string };

const seed = [
  ...['ada', 'ben'].flatMap((id, index) => [
    new RegisterPerson(id, { name: id }),
    new SignIn(id, { github: { login: id, id: index + 1 } }),
  ]),
  new CreateWorkspace('acme', { name: 'acme', owner: 'ada' }),
  new AddMember('acme', { personId: 'ben', by: 'ada' }),
  ...['shop', 'attic'].map(
    (name) => new CreateProject(name, { workspaceId: 'acme', name, repo: `acme/${name}`, createdBy: 'ada' }),
  ),
  new BindChannel('shop', { channel: 'shop', by: 'ada' }),
];

/** The Slack app on the playground's Slack, beside the services it talks to. The test plays the gateway's part. */
export async function startSlackApp(coreEnvironment = {}) {
  // No computer ever wakes here, so these notices would come whenever a test happened to be slow.
  Object.assign(PACE, { wakingMs: 3_600_000, startingMs: 3_600_000 });
  const [servers, playground] = await Promise.all([startServers(), startTestPlayground()]);
  const slack = playground.client;
  const launchCore = (env = {}, withConnectors = true) =>
    runServices(
      servers,
      {
        identity: IdentityModule,
        agents: AgentsModule,
        ledger: LedgerModule,
        approvals: ApprovalsModule,
        ...(withConnectors && { connectors: ConnectorsModule }),
      },
      { ...playground.environment.slack, ...playground.environment.github, ...env },
    );
  let core = await launchCore(coreEnvironment);
  for (const command of seed) await core.send(command);
  const launch = (env = {}) =>
    runServices(servers, { 'slack-app': SlackAppModule }, { ...playground.environment.slack, ...env });

  const turnFor = ({ ts }: Address) =>
    until(`the turn for ${ts}`, async () => {
      const running = await core.send(new ListRunningTurns({}));
      return running.find(({ turn }) => turn.messageTs === ts)?.turn;
    });

  const rig = {
    slack,
    core,
    servers,
    environment: playground.environment,
    launch,
    turnFor,
    app: await launch(),

    /** Stopping tidies nothing up in Slack, so to Slack it is the same as a crash. */
    async restart(meanwhile?: () => Promise<unknown>) {
      await rig.app.close();
      try {
        await meanwhile?.();
      } finally {
        rig.app = await launch();
      }
    },

    async restartCore(env = {}, { withConnectors = true } = {}) {
      await core.close();
      rig.core = core = await launchCore(env, withConnectors);
    },

    async ask(text = 'hello', channel = 'dm-ada') {
      const message = await slack.say('ada', channel, text);
      return { message, turn: await turnFor(message) };
    },

    delta: (turn: Turn, offset: number, text: string) =>
      core.get(Live).publish(REPLY_DELTAS, { turnId: turn.id, offset, text }),

    async end(turn: Turn, reply?: string, outcome: TurnOutcome = { status: 'finished' }) {
      if (reply) await core.get(Transcripts).append(turn, 1, { kind: 'message', text: reply });
      await core.send(endTurn(turn, outcome));
    },

    /** What the app has posted in a thread. */
    postsIn: async ({ channel, ts }: Address) =>
      (await slack.messages(channel)).filter(({ thread_ts, bot_id }) => thread_ts === ts && bot_id),

    /** A thread's turns are shown in order, so once one more is answered, all before it are final. */
    async finalPostsIn(thread: Address) {
      const marker = randomUUID();
      await rig.end(await turnFor(await slack.say('ada', thread.channel, 'one more', thread.ts)), marker);
      await slack.waitForMessage(thread.channel, ({ text }) => text === marker);
      return (await rig.postsIn(thread)).filter(({ text }) => text !== marker);
    },

    async stop() {
      await rig.app.close();
      await core.close();
      await Promise.all([playground.close(), servers.stop()]);
    },
  };
  return rig;
}
