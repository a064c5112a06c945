import { randomUUID } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from '@jest/globals';
import { DispatchJob, endTurn, FileTask, StopWork } from '#contracts';
import { Settings } from '#platform';
import { ApprovalsModule } from '../../services/approvals/src/index.js';
import { ComputersModule, stopAllComputers } from '../../services/computers/src/index.js';
import { Resolver } from '../../services/gateway/src/door/outbound/outbound-proxy.js';
import { GitHubModule } from '../../services/github/src/index.js';
import { startDoor } from '../../test/support/door.js';
import { startLocalGitHub } from '../../test/support/local-github.js';
import { until } from '../../test/support/until.js';
import { processesOf } from './turn/processes.js';

let door, github;
const plays = new Map();

beforeAll(async () => {
  github = await startLocalGitHub();
  const services = { computers: ComputersModule, approvals: ApprovalsModule, github: GitHubModule };
  door = await startDoor(services, { ...github.environment, ADJUTANT_HOLD_SECONDS: '0' });
  door.model.script = (request) => {
    const steps = [...plays].find(([name]) => request.prompt.includes(name))?.[1] ?? [];
    const step = steps[request.results.length] ?? { text: 'Done.' };
    return typeof step === 'function' ? step(request) : step;
  };
});
afterAll(async () => {
  await door?.stop(() => stopAllComputers(new Settings({ ADJUTANT_HOME: door.home })));
  await github?.stop();
});

const shell = (command, options = {}) => ({ tool: 'bash', input: { command, description: 'Run it', ...options } });
const never = () => new Promise(() => {});
const inHome = (...path) => join(door.home, 'computers', 'bot-chief-ada', 'home', ...path);
const appears = (name) => until(name, () => existsSync(inHome('workspace', name)));
const sameThread = ({ conversationId }) => ({ conversationId });
const historyIn = (request) => request.messages.map(({ content }) => content).join('\n');

/** Starts a turn in which the model takes one step after each tool result. */
async function start(steps, fields = {}) {
  const name = `play-${randomUUID()}`;
  plays.set(name, steps);
  const turn = await door.startTurn(name, fields);
  return { ...turn, requests: () => door.model.requests.filter(({ prompt }) => prompt.includes(name)) };
}
const play = async (steps, fields = {}) => door.resultOf(await start(steps, fields));
const outputOf = async (command, fields = {}) => (await play([shell(command)], fields)).transcript[0].output;
const streamed = (turn) => door.deltasOf(turn).reduce((text, delta) => text.slice(0, delta.offset) + delta.text, '');

describe('a conversation', () => {
  test('streams its answer, and calls a tool through the gateway', async () => {
    const { status, transcript, reply, turn } = await play([
      { tool: 'list_projects', input: {} },
      { text: 'One shop.' },
    ]);
    expect(status).toBe('finished');
    expect(transcript).toEqual([
      { kind: 'tool', name: 'list_projects', input: '{}', output: expect.stringContaining('acme/shop'), ok: true },
      { kind: 'message', text: 'One shop.' },
    ]);
    expect(door.deltasOf(turn).map(({ text }) => text)).toEqual(['One ', 'shop.']);
    expect(streamed(turn)).toBe(reply);
    expect(turn.requests()[0].tools).toEqual(expect.arrayContaining(['bash', 'send_to_project']));
    expect(turn.requests()[0].tools.filter((name) => name.startsWith('web_'))).toEqual(['web_fetch']);
    expect(turn.requests()[0].messages[0].content).toContain('you cannot search the web');
  });

  test('resumes for turns in a row, and after a restart, without repeating any text', async () => {
    const first = await start([{ text: 'The first answer.' }]);
    const second = await start([{ text: 'The second answer.' }], sameThread(first));
    expect((await door.resultOf(second)).reply).toBe('The second answer.');
    expect(door.deltasOf(second).map(({ text }) => text)).toEqual(['The ', 'second ', 'answer.']);

    await door.restart({}, () => stopAllComputers(new Settings({ ADJUTANT_HOME: door.home })));
    const third = await play([{ text: 'The third answer.' }], sameThread(first));
    expect(third).toMatchObject({ status: 'finished', reply: 'The third answer.' });
    expect(historyIn(third.turn.requests()[0]).match(/The \w+ answer/g)).toEqual([
      'The first answer',
      'The second answer',
    ]);
  });

  test.each([
    ['forgotten', (folder) => rm(folder, { recursive: true })],
    ['damaged', (folder) => writeFile(join(folder, 'events.jsonl'), 'not an event\nnor this\n')],
  ])('starts afresh and says so when its session is %s', async (_, spoil) => {
    const { turn } = await play([]);
    const { conversationId } = turn;
    const session = inHome('.adjutant', 'conversations', conversationId, 'session-state', conversationId);
    await until('the session to close', async () =>
      (await readFile(join(session, 'events.jsonl'), 'utf8')).includes('session.shutdown'),
    );
    await spoil(session);
    const afresh = await play([{ text: 'Hello again.' }], sameThread(turn));
    expect(afresh).toMatchObject({ status: 'finished', reply: expect.stringMatching(/afresh\.\n\nHello again\.$/) });
    expect(streamed(afresh.turn)).toBe(afresh.reply);
    expect((await play([], sameThread(turn))).reply).toBe('Done.');
  });

  test('runs beside another on the same computer', async () => {
    const waiting = await start([shell('until [ -e other-ran ]; do sleep 0.05; done')]);
    await play([shell('touch other-ran')]);
    expect((await door.resultOf(waiting)).transcript[0].output).toContain('exit code 0');
  });

  test('ends what it left running, but for a background command and its descendants', async () => {
    const { status, turn } = await play([
      shell('setsid -w sleep 98765 & touch began; wait', { mode: 'async' }),
      shell('until [ -f began ]; do sleep 0.05; done; setsid -f sleep 98764 >/dev/null 2>&1'),
    ]);
    const running = async () =>
      (
        await Promise.all(
          (await processesOf(turn.id)).map((pid) => readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '')),
        )
      ).join();
    expect(status).toBe('finished');
    await until('the stray process to end', async () => !(await running()).includes('98764'));
    expect(await running()).toContain('sleep\u000098765');

    await door.send(new StopWork({ id: 'stop', by: 'ada', conversationId: turn.conversationId }));
    await until('the command to end', async () => !(await processesOf(turn.id)).length);
  });

  test("a coordinator has only the gateway's tools and its helper", async () => {
    const coordinator = { agent: { kind: 'coordinator', projectId: 'shop' }, computerId: 'project-shop' };
    const { turn, transcript } = await play([{ tool: 'worker_status', input: { task: 'seven' } }], coordinator);
    expect(turn.requests()[0].tools.toSorted()).toEqual([
      ...['create_task', 'dispatch_verifier', 'dispatch_worker', 'draft_plan', 'join_task', 'list_plans'],
      ...[
        'list_saved_plans',
        'list_tasks',
        'propose_amendment',
        'propose_settings',
        'read_artifact',
        'read_context',
        'read_plan',
        'read_project_config',
      ],
      ...['repo_read', 'repo_search', 'revise_plan', 'start_saved_plan', 'stop_worker', 'task', 'update_task'],
      ...['worker_status', 'worker_transcript', 'write_context'],
    ]);
    expect(transcript[0]).toMatchObject({ ok: false, output: expect.stringContaining('Invalid arguments') });
    expect(turn.requests()[1].results[0]).toContain('Invalid arguments');
    expect(turn.requests()[0].messages[0].content).toContain('repo_read and repo_search show main at');
  });
});

describe("a conversation's runtime", () => {
  const GIT = 'git ls-remote https://github.com/acme/shop main';
  const WHICH = 'echo "runtime $ADJUTANT_TURN."';
  const headless = async (mark) => {
    const pids = await processesOf(mark);
    const commands = await Promise.all(pids.map((pid) => readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '')));
    return pids.filter((_, index) => commands[index].includes('--headless'));
  };

  test("serves its next turn, whose shells, sub-agents and background commands have that turn's key", async () => {
    const { turn } = await play([]);
    plays.set('An errand with git', [shell(GIT), ({ results }) => ({ text: results[0] })]);
    const errand = { name: 'git', description: 'Ask git', agent_type: 'task', prompt: 'An errand with git' };
    await writeFile(inHome('workspace', 'AGENTS.md'), 'Written between the turns');
    const next = await play(
      [
        shell(`${WHICH}; ${GIT}`),
        { tool: 'task', input: errand },
        // Its end would reach the model as a message, at a moment that nobody chooses.
        shell(`${GIT} > listing 2>&1; mv listing listed; sleep 98761`, { mode: 'async' }),
        shell('until [ -e listed ]; do sleep 0.05; done; cat listed; rm AGENTS.md'),
      ],
      sameThread(turn),
    );
    const { results, messages } = next.turn.requests().find((request) => request.results.length === 4);
    expect(results[0]).toContain(`runtime ${turn.id}.`);
    for (const place of [0, 1, 3]) expect(results[place]).toContain('refs/heads/main');
    expect(messages[0].content.match(/Written between the turns/g)).toHaveLength(1);

    await door.send(new StopWork({ id: 'stop-listing', by: 'ada', conversationId: turn.conversationId }));
    await until('the runtime and the command to end', async () => !(await processesOf(turn.id)).length);
  });

  test('is replaced if it has died, or if its turn left a process behind', async () => {
    const { turn } = await play([]);
    await play([], sameThread(turn));
    const [runtime] = await headless(turn.id);
    process.kill(runtime, 'SIGKILL');
    const second = await play([shell(`${WHICH}; setsid -f sleep 98762 >/dev/null 2>&1`)], sameThread(turn));
    expect(second.transcript.find(({ name }) => name === 'bash').output).toContain(`runtime ${second.turn.id}.`);
    const third = await play([shell(WHICH)], sameThread(turn));
    expect(third.transcript[0].output).toContain(`runtime ${third.turn.id}.`);
    expect(await processesOf(second.turn.id)).toEqual([]);
  });
});

describe('the shell', () => {
  test('reaches GitHub by its usual addresses, and no key is printed or saved', async () => {
    const output = await outputOf(`set -e; cd "$(mktemp -d)"
      git clone -q https://github.com/acme/shop a; git clone -q https://github.com/acme/shop.git b
      git clone -q git@github.com:acme/shop.git c
      git -C a commit -q --allow-empty -m Nothing; git -C a log -1 --format='by %an'
      { git -C a remote -v; git -C a fetch -v; git ls-remote https://github.com/acme/nothing || true; } > printed 2>&1
      git -C a config --local remote.origin.url
      key=\${http_proxy#*turn:}; key=\${key%@*}; echo "found in $(grep -rl "$key" . | wc -l) files"; set +e`);
    expect(output).toContain('by Adjutant');
    expect(output).toContain('\nhttps://github.com/acme/shop\n');
    expect(output).toContain('found in 0 files');
  });

  test("has neither the model's key nor the computer's credential", async () => {
    // Counted inside, because the runtime masks whatever looks like a secret in a command's output.
    const modelKey = door.model.key.replace('-', '[-]');
    const output = await outputOf(`count() { grep -ls "$@" /proc/[0-9]*/environ | wc -l; }
      echo "mark $(count ADJUTANT_TURN) key $(count '${modelKey}') credential $(count -Ff /run/credential)"
      echo "files $(grep -rls '${modelKey}' ~ | wc -l)"`);
    expect(output).toMatch(/^mark [1-9]\d* key 0 credential 0\nfiles 0\n/);
  });

  test("reaches other hosts only through the proxy, which knows the turn's key", async () => {
    door.fromGateway(Resolver).resolve = async () => [{ address: '127.0.0.1', family: 4 }];
    const { port } = new URL(github.origin);
    expect(await outputOf(`git ls-remote https://private.test:${port}/acme/shop`)).toMatch(/(response|code) 403/);
  });

  test("a push that waits parks the turn, and git's message stays in the history", async () => {
    const push = `cd "$(mktemp -d)" && git clone -q https://github.com/acme/shop . &&
      git commit -q --allow-empty -m Nothing && git push origin HEAD:refs/heads/parked`;
    const { status, turn } = await play([shell(push), never]);
    expect(status).toBe('parked');
    const next = await play([], sameThread(turn));
    expect(historyIn(next.turn.requests()[0])).toContain('held for approval');
    expect((await door.transcriptOf(turn))[0].output).toContain('held for approval');
  });
});

describe('a job', () => {
  async function runJob(detail = 'Add one') {
    const taskId = randomUUID();
    const filing = { taskId, projectId: 'shop', title: 'Footer', detail, conversationId: taskId };
    await door.send(new FileTask({ ...filing, requester: 'ada' }));
    await door.send(new DispatchJob({ taskId, jobId: randomUUID(), kind: 'engineer', requester: 'ada' }));
    const { turn } = await until('the job', () => door.ended.find((ending) => ending.turn.agent.taskId === taskId));
    return door.resultOf(turn);
  }

  test('is set up first, and streams nothing', async () => {
    const { status, transcript, turn } = await runJob();
    expect(status).toBe('finished');
    expect(transcript.map((entry) => entry.name ?? entry.text)).toEqual(['Clone', 'Check out', 'Setup', 'Done.']);
    expect(door.deltasOf(turn)).toEqual([]);
  });

  test('ends although a server was left running, and the server ends with it', async () => {
    plays.set('Serve the shop', [
      shell('sleep 98763', { mode: 'async' }),
      shell('sleep 98763', { mode: 'async', detach: true }),
      shell("until [ $(grep -lzx '987[6]3' /proc/[0-9]*/cmdline | wc -l) -ge 2 ]; do sleep 0.05; done"),
    ]);
    const { status, transcript, turn } = await runJob('Serve the shop');
    expect(status).toBe('finished');
    expect(transcript.filter(({ name }) => name === 'bash')).toHaveLength(3);
    await until('the servers to end', async () => !(await processesOf(turn.id)).length);
  });

  test('is told what its clone lacks', async () => {
    const change = { path: '.gitattributes', content: 'README.md filter=lfs\n' };
    await github.control('/commits', { user: 'ben', repo: 'acme/shop', branch: 'main', ...change });
    const { transcript } = await runJob('Redraw the logo');
    expect(transcript[1].output).toContain('Git LFS is not supported');
    expect(door.model.requests.find(({ prompt }) => prompt.includes('Redraw the logo')).prompt).toMatch(
      /Your clone is incomplete[^]*Git LFS is not supported/,
    );
  });

  test('is blocked by a set-up step that fails', async () => {
    const change = { path: 'scripts/setup.js', content: "console.error('No database'); process.exit(3);" };
    await github.control('/commits', { user: 'ben', repo: 'acme/shop', branch: 'main', ...change });
    const { status, reason, transcript } = await runJob();
    expect(status).toBe('blocked');
    expect(reason).toMatch(/"Setup" failed with exit code 3[^]*Git LFS[^]*No database/);
    expect(transcript.at(-1)).toMatchObject({ kind: 'setup', name: 'Setup', ok: false });
  });
});

describe('a restart of the gateway', () => {
  test('loses nothing of a turn, and runs nothing twice', async () => {
    const turn = await start([shell('echo ran >> runs; until [ -e go ]; do sleep 0.05; done; cat runs; touch gone')]);
    await appears('runs');
    await door.restart({}, async () => {
      await writeFile(inHome('workspace', 'go'), '');
      await appears('gone');
    });
    const { status, transcript } = await door.resultOf(turn);
    expect(status).toBe('finished');
    expect(transcript.map((entry) => entry.text ?? entry.output.match(/ran/g))).toEqual([['ran'], 'Done.']);
  });

  test('in the middle of an answer gives that answer once', async () => {
    const answers = [{ partial: 'The whole' }, { text: 'The whole answer.' }];
    const turn = await start([() => answers.shift()]);
    await until('the first words', () => streamed(turn));
    await door.restart();
    expect(await door.resultOf(turn)).toMatchObject({ status: 'finished', reply: 'The whole answer.' });
  });
});

describe('a failure', () => {
  const expectNextToWork = async (turn) =>
    expect(await play([], sameThread(turn))).toMatchObject({ status: 'finished', reply: 'Done.' });

  /** Starts a turn, and signals its runtime in the middle of a command. */
  async function signalRuntime(signal) {
    const name = randomUUID();
    const turn = await start([shell(`touch ${name}; sleep 98765`)]);
    await appears(name);
    for (const pid of await processesOf(turn.id)) {
      const command = await readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '');
      if (command.includes('--headless')) process.kill(pid, signal);
    }
    return door.resultOf(turn);
  }

  test('of the model is told in plain words', async () => {
    const answers = [
      { status: 401 },
      { status: 402 },
      { status: 404 },
      { status: 429, message: 'Too much cheese' },
      { status: 500, message: 'Out of cheese' },
      { hangUp: true },
    ];
    const results = await Promise.all(answers.map((answer) => play([answer])));
    expect(results.map(({ status, reason }) => `${status}: ${reason}`)).toEqual([
      expect.stringMatching(/^failed: .*refused the key/),
      expect.stringMatching(/^failed: .*wants payment/),
      expect.stringMatching(/^failed: .*Check ADJUTANT_MODEL_URL and ADJUTANT_MODEL\.$/),
      'failed: Model calls are being limited (HTTP 429), so try again in a while: Too much cheese',
      'failed: The model call failed (HTTP 500): Out of cheese',
      'failed: The model call failed (HTTP 502): The model cannot be reached. Check ADJUTANT_MODEL_URL.',
    ]);
    await Promise.all(results.map(({ turn }) => expectNextToWork(turn)));
  });

  test('of the runtime is told, and takes its commands with it', async () => {
    const result = await signalRuntime('SIGKILL');
    expect(result).toMatchObject({ status: 'failed', reason: expect.stringContaining('runtime stopped') });
    expect(await processesOf(result.turn.id)).toEqual([]);
    await expectNextToWork(result.turn);
  });

  test('a stopped turn keeps what it had written, and its model call is cancelled', async () => {
    const turn = await start([{ partial: 'Half a' }]);
    await until('the first words', () => streamed(turn));
    await door.send(endTurn(turn, { status: 'stopped' }));
    await turn.requests()[0].closed;
    await expectNextToWork(turn);
    expect(await door.transcriptOf(turn)).toEqual([{ kind: 'message', text: 'Half a' }]);
  });

  test('silence is a stall, unless a command is rightly running', async () => {
    // Long enough for three runtimes to start at once on a busy machine.
    await door.restart({ ADJUTANT_STALL_SECONDS: '20' });
    const [model, runtime, command] = await Promise.all([
      play([{ partial: 'Let me' }]),
      signalRuntime('SIGSTOP'),
      play([shell('sleep 22')]),
    ]);
    await door.restart();
    const stalled = { status: 'failed', reason: expect.stringContaining('stalled') };
    expect(model).toMatchObject({ ...stalled, reply: 'Let me' });
    expect(runtime).toMatchObject(stalled);
    expect(command.status).toBe('finished');
    await expectNextToWork(runtime.turn);
  });
});
