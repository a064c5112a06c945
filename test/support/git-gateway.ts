import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, mkdtemp, writeFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { Module } from '@nestjs/common';
import {
  AnswerApproval,
  CreateProject,
  CreateWorkspace,
  FileTask,
  FindApproval,
  FindTask,
  ListUncollected,
  queueTurn,
  RegisterPerson,
  SignIn,
} from '#contracts';
import { AgentsModule } from '../../services/agents/src/index.js';
import { ApprovalsModule } from '../../services/approvals/src/index.js';
import { GitProxy, gitProviders } from '../../services/gateway/src/git/index.js';
import { GitHubModule } from '../../services/github/src/index.js';
import { IdentityModule } from '../../services/identity/src/index.js';
import { LedgerModule } from '../../services/ledger/src/index.js';
import { aTurn } from './examples.js';
import { startLocalGitHub } from './local-github.js';
import { startServers } from './servers.js';
import { runServices } from './services.js';
import { until } from './until.js';

@Module({ providers: gitProviders })
class GitModule {}

const GIT_ENV = {
  PATH: process.env.PATH,
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
  GIT_TERMINAL_PROMPT: '0',
  GIT_AUTHOR_NAME: 'Agent',
  GIT_AUTHOR_EMAIL: 'agent@example.com',
  GIT_COMMITTER_NAME: 'Agent',
  GIT_COMMITTER_EMAIL: 'agent@example.com',
};

/** The gateway's git side on a loopback port, with the services it talks to. A header stands in for the turn's key. */
export async function startGitGateway(settings: Record<string, string> = {}) {
  const [servers, github] = await Promise.all([startServers(), startLocalGitHub()]);
  const others = await runServices(
    servers,
    {
      identity: IdentityModule,
      approvals: ApprovalsModule,
      github: GitHubModule,
      agents: AgentsModule,
      ledger: LedgerModule,
    },
    { ...github.environment, ...settings },
  );
  const { send } = others;
  const patience = { retriesMs: [50, 100, 200], unparkEveryMs: 200 };
  const run = (env) => runServices(servers, { gateway: GitModule }, env, { patience });
  let gateway = await run({});

  for (const [login, id] of Object.entries({ ada: 1001, gus: 1003, new: 0 })) {
    await send(new RegisterPerson(login, { name: login }));
    if (id) await send(new SignIn(login, { github: { login, id } }));
  }
  await send(new CreateWorkspace('acme', { name: 'acme', owner: 'ada' }));
  await send(new CreateProject('shop', { workspaceId: 'acme', name: 'shop', repo: 'acme/shop', createdBy: 'ada' }));

  const turns = new Map();
  const server = createServer((request, response) =>
    gateway.get(GitProxy).handle(request, response, turns.get(request.headers['x-turn'])),
  ).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const urlOf = (repo = 'acme/shop.git') => `http://127.0.0.1:${server.address().port}/git/${repo}`;

  async function startTurn(fields = {}) {
    const turn = aTurn(fields);
    turns.set(turn.id, turn);
    await send(queueTurn(turn));
    return turn;
  }

  /** An empty folder in which git acts for this turn. */
  async function folderFor(turn) {
    const dir = await mkdtemp(join(servers.home, 'clone-'));
    const tryGit = (...args) =>
      new Promise((resolve) => {
        const header = ['-c', `http.extraHeader=x-turn: ${turn.id}`];
        execFile('git', [...header, ...args], { cwd: dir, env: GIT_ENV }, (error, stdout, stderr) =>
          resolve({ ok: !error, stdout: stdout.trim(), stderr }),
        );
      });
    const git = async (...args) => {
      const { ok, stdout, stderr } = await tryGit(...args);
      if (!ok) throw new Error(stderr);
      return stdout;
    };
    const write = async (files) => {
      for (const [path, content] of Object.entries(files)) {
        await mkdir(dirname(join(dir, path)), { recursive: true });
        await writeFile(join(dir, path), content);
      }
      await git('add', '--all');
    };
    const commit = async (files = { 'notes.txt': `${randomUUID()}\n` }, message = 'Change the notes') => {
      await write(files);
      await git('commit', '--quiet', '-m', message);
      return git('rev-parse', 'HEAD');
    };
    return { turn, dir, git, tryGit, write, commit };
  }

  const find = (id) => send(new FindApproval({ id }));
  const cardsOf = async (turn) => Promise.all((await send(new ListUncollected({ turnId: turn.id }))).map(find));

  return {
    github,
    send,
    home: servers.home,
    get: (token) => gateway.get(token),
    urlOf,
    startTurn,
    folderFor,
    cardsOf,
    async clone(turn, ...flags) {
      const folder = await folderFor(turn ?? (await startTurn()));
      await folder.git('clone', '--quiet', ...flags, urlOf(), '.');
      return folder;
    },
    /** A new task, and a turn of a job on it. */
    async startJob(kind = 'engineer', fields = {}) {
      const taskId = randomUUID();
      const filing = { taskId, projectId: 'shop', title: 'Footer', detail: 'Add one', conversationId: taskId };
      const task = await send(new FileTask({ ...filing, ...fields, requester: 'ada' }));
      const agent = { kind, projectId: 'shop', taskId, jobId: randomUUID(), resumed: false };
      return { task, turn: await startTurn({ agent }), reload: () => send(new FindTask({ id: taskId })) };
    },
    pendingCard: (turn) => until('a card', async () => (await cardsOf(turn)).find((card) => card.status === 'pending')),
    answer: ({ id }, verdict = 'granted') => send(new AnswerApproval(id, { verdict, by: 'ada' })),
    closed: ({ id }) => until('the card to close', () => find(id).then((card) => card.closed && card)),
    onGitHub: () => github.control('/repos/acme/shop'),
    commitOnGitHub: async (branch, path = 'theirs.txt') =>
      (await github.control('/commits', { user: 'ben', repo: 'acme/shop', branch, path, content: randomUUID() })).sha,
    /** Stops the gateway's part, does `meanwhile`, and starts it with other settings. */
    async restart(env = {}, meanwhile = async () => {}) {
      await gateway.close();
      await meanwhile();
      gateway = await run(env);
    },
    async stop() {
      server.close();
      server.closeAllConnections();
      await gateway.close();
      await others.close();
      await Promise.all([servers.stop(), github.stop()]);
    },
  };
}
