import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { Module } from '@nestjs/common';
import {
  CreateBot,
  CreateProject,
  CreateWorkspace,
  queueTurn,
  RegisterPerson,
  replyIn,
  REPLY_DELTAS,
  ReplyDelta,
  SignIn,
} from '#contracts';
import { Live, reactor, Texts, Transcripts } from '#eventing';
import { AgentsModule } from '../../services/agents/src/index.js';
import { ConnectorsModule } from '../../services/connectors/src/index.js';
import { GatewayModule } from '../../services/gateway/src/index.js';
import { IdentityModule } from '../../services/identity/src/index.js';
import { LedgerModule } from '../../services/ledger/src/index.js';
import { aTurn } from './examples.js';
import { startModel } from './model.js';
import { startServers } from './servers.js';
import { runServices } from './services.js';
import { until } from './until.js';

/** The whole gateway, which a test can restart, with ada, her bot, the shop project and any further services. */
export async function startDoor(services = {}, environment = {}) {
  const [servers, model] = await Promise.all([startServers(), startModel()]);
  const ended = [];
  @Module({ providers: [reactor('note-endings', { 'lane.turn-ended': ({ data }) => void ended.push(data) })] })
  class Endings {}

  const needed = {
    identity: IdentityModule,
    agents: AgentsModule,
    ledger: LedgerModule,
    connectors: ConnectorsModule,
    endings: Endings,
  };
  const others = await runServices(servers, { ...needed, ...services }, { ...model.env, ...environment });
  const { send, get } = others;
  const run = (env = {}) => runServices(servers, { gateway: GatewayModule }, { ...model.env, ...environment, ...env });
  let gateway = await run();

  await send(new RegisterPerson('ada', { name: 'Ada' }));
  await send(new SignIn('ada', { github: { login: 'ada', id: 1001 } }));
  await send(new CreateBot('chief-ada', { owner: 'ada', name: 'Chief of Staff' }));
  await send(new CreateWorkspace('acme', { name: 'acme', owner: 'ada' }));
  await send(new CreateProject('shop', { workspaceId: 'acme', name: 'shop', repo: 'acme/shop', createdBy: 'ada' }));

  const deltas = [];
  get(Live).listen(REPLY_DELTAS, ReplyDelta, (delta) => void deltas.push(delta));
  const transcriptOf = (turn) => get(Transcripts).read(turn);

  return {
    model,
    send,
    ended,
    home: servers.home,
    socketPath: join(servers.home, 'gateway', 'gateway.sock'),
    get,
    fromGateway: (token) => gateway.get(token),
    transcriptOf,
    deltasOf: (turn) => deltas.filter(({ turnId }) => turnId === turn.id),
    async startTurn(text = 'Hello', fields = {}) {
      const turn = aTurn({ prompt: await get(Texts).put('chief-ada', randomUUID(), text), ...fields });
      await send(queueTurn(turn));
      return turn;
    },
    async resultOf(turn) {
      const { outcome } = await until('the turn to end', () => ended.find((ending) => ending.turn.id === turn.id));
      const transcript = await transcriptOf(turn);
      return { ...outcome, turn, transcript, reply: replyIn(transcript) };
    },
    /** Drops every connection without a goodbye, does `meanwhile`, and starts a gateway with these settings. */
    async restart(env = {}, meanwhile = async () => {}) {
      await gateway.close();
      await meanwhile();
      gateway = await run(env);
    },
    async stop(beforeServers = async () => {}) {
      await gateway.close();
      await others.close();
      await beforeServers();
      await Promise.all([servers.stop(), model.stop()]);
    },
  };
}
