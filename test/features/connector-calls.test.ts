import { describe, expect, test } from '@jest/globals';
import {
  CallConnector,
  DisconnectConnector,
  FindTask,
  idFrom,
  ListConnectorCalls,
  ListRunningTurns,
  ListUsableConnectors,
  SetConnectorToken,
  UpdateTask,
} from '#contracts';
import { callToRepeat } from '../../services/playground/src/model/demos/access.js';
import { chooseAccess, codeIn } from '../support/access.js';
import { useConnectors } from '../support/connector-calls.js';
import { signInBrowser } from '../support/connector-sign-in.js';
import { startEverything } from '../support/everything.js';
import { filesHolding } from '../support/files-holding.js';
import { exportOf, FOOTER_REQUEST } from '../support/job.js';
import { startMcpMock } from '../support/mcp-mock.js';
import { startOAuthServer } from '../support/oauth-server.js';
import { playScript } from '../support/model.js';
import { contentOf } from '../support/playground.js';
import { bash } from '../support/scripted.js';
import { until } from '../support/until.js';

// Every card parks its turn at once.
const rig = useConnectors({ ADJUTANT_HOLD_SECONDS: '0' });

const TOKEN = 'a-token-that-no-computer-may-see';
const WAIVED = { approvalWaived: true };
const use = (tool: string, input = {}) => ({ tool, input });
const general = (connector: string, tool: string, input = {}) =>
  use('call_connector_tool', { connector, tool, arguments: input });
const write = (text: string) => use('notes__write_note', { text });
const instructions = () => rig.model.requests.at(-1)!.messages[0].content;
const outcomesOf = async (server) => (await rig.logOf(server)).map(({ tool, outcome }) => `${tool} ${outcome}`);

/** Each turn takes the next list of steps, and then says what they gave. A step may depend on the turn's prompt. */
function play(...turns) {
  let turn = -1;
  rig.model.script = ({ prompt, results }) => {
    if (!results.length) turn++;
    const step = turns[turn]?.[results.length];
    return (typeof step === 'function' ? step(prompt) : step) ?? { text: `Turn ${turn} gave: ${results.join(' | ')}` };
  };
}

describe('a bot', () => {
  test("reads from MCP's reference server with no card, and its computer never has the token", async () => {
    const server = await rig.add('everything', await startEverything({ token: TOKEN }));
    const [echo, sum, wrong, image, , looked] = await rig.makeCalls([
      use('everything__echo', { message: 'Hello there' }),
      use('everything__get-sum', { a: 2, b: 40 }),
      use('everything__get-sum', { a: 'two' }),
      use('everything__get-tiny-image'),
      use('everything__echo', { message: 'A trace to find' }),
      bash("cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline 2>/dev/null | tr '\\0' '\\n' | sort -u"),
    ]);
    expect(echo).toMatch(/^<untrusted-\w+ source="the connector everything">\nEcho: Hello there/);
    expect(sum).toContain('42');
    expect(wrong).toContain('The call to everything failed');
    expect(image).toContain('[Image 1]');
    expect(rig.model.requests.at(-1)!.images.map((bytes) => bytes.toString('latin1', 1, 4))).toEqual(['PNG']);
    expect(looked).toContain('HOME=');

    const computers = `${rig.instance.home}/computers`;
    expect(filesHolding(computers, ['A trace to find'])).not.toEqual([]);
    expect(filesHolding(computers, [server.url])).toEqual([]);
    expect(filesHolding(rig.instance.home, [TOKEN])).toEqual([]);
    expect(JSON.stringify(rig.model.requests)).not.toContain(TOKEN);

    const log = await rig.logOf(server);
    expect(log.map(({ outcome }) => outcome).join()).toBe('succeeded,succeeded,failed,succeeded,succeeded');
    expect(log[0]).toMatchObject({ tool: 'echo', personId: 'ada', identity: 'personal', run: { kind: 'turn' } });
    expect(JSON.stringify(log)).not.toContain('Hello there');
    const { workspaceId } = server.ref;
    await expect(rig.send(new ListConnectorCalls({ workspaceId, by: 'nobody' }))).rejects.toThrow('no such workspace');
  });

  test("uses the account that its owner signs in to from Slack's Connect button, and renews it", async () => {
    const [oauth, mcp] = await Promise.all([startOAuthServer(), startMcpMock()]);
    oauth.protect(mcp);
    const { url, calls } = mcp;
    await rig.add('diary', { url, stop: () => [mcp, oauth].forEach((one) => one.stop()) }, { auth: 'oauth' });
    const slack = rig.playground;
    await slack.say('ada', 'dm-ada', 'connectors');
    const list = await slack.waitForButton('dm-ada', 'Connect', (card) => JSON.stringify(card).includes('`diary`'));
    await slack.click('ada', list, 'Connect');
    const link = await until('the link', async () => {
      const { modal } = await slack.views('ada');
      return /http[^"]+\/connectors\/sign-in#[^"]+/.exec(JSON.stringify(modal ?? ''))?.[0];
    });
    await slack.closeModal('ada');
    expect(await signInBrowser().signIn(link)).toEqual({ title: 'The diary' });

    const read = general('diary', 'read_note');
    const results = await rig.makeCalls([read, () => (oauth.accessTokens.clear(), read)]);
    expect(results).toEqual(Array(2).fill(expect.stringContaining('The note says hello.')));
    const [first, , renewed] = oauth.issued;
    expect(calls.map(({ authorization }) => authorization)).toEqual([`Bearer ${first}`, `Bearer ${renewed}`]);
    expect(filesHolding(rig.instance.home, oauth.issued)).toEqual([]);
    const seen = JSON.stringify([rig.model.requests, await slack.calls()]);
    expect(oauth.issued.filter((token) => seen.includes(token))).toEqual([]);
  });

  test('asks before a change even with Full access, and writes once though the session expired meanwhile', async () => {
    const server = await rig.add('notes', await startMcpMock({ token: TOKEN }));
    await chooseAccess(rig.playground, 'Full access');
    play([use('notes__read_note'), write('Ship it')], [callToRepeat, write('Ship it')], []);
    const thread = await rig.ask('Go');
    const card = await thread.nextCard();
    expect(contentOf(card)).toMatch(/Make a change in The notes[^]*write_note[^]*acts as you/);
    expect(JSON.parse(codeIn(card))).toEqual({ text: 'Ship it' });
    expect(server.calls.map(({ name }) => name)).toEqual(['read_note']);

    server.expireSessions();
    const sessions = server.count('initialize');
    await rig.playground.click('ada', card, 'Approve');
    // The approval covered one call.
    await thread.answerNextCard('Decline');
    await thread.waitForText('Turn 2 gave');
    expect(server.count('initialize')).toBeGreaterThan(sessions);
    expect(server.calls.slice(1)).toMatchObject([{ name: 'write_note', arguments: { text: 'Ship it' } }]);
    expect(contentOf(await thread.waitForText('1 change recorded'))).toContain('`write_note` in `notes`: done');
    expect((await rig.logOf(server)).at(-1)).toMatchObject({ isChange: true, approvalId: expect.any(String) });
  });

  test('an approval is not for other arguments, and Supervised asks in spite of a waiver', async () => {
    const server = await rig.add('notes', await startMcpMock(), WAIVED);
    await chooseAccess(rig.playground, 'Supervised');
    try {
      play([write('Mild')], [write('Wild')], []);
      const thread = await rig.ask('Go');
      await thread.answerNextCard();
      expect(codeIn(await thread.answerNextCard('Decline'))).toContain('Wild');
      await thread.waitForText('Turn 2 gave');
      expect(server.calls).toEqual([]);
    } finally {
      await chooseAccess(rig.playground, 'Auto');
    }
  });

  test('under a waiver makes ten changes, which are listed whatever it says of them', async () => {
    const server = await rig.add('notes', await startMcpMock(), WAIVED);
    const writes = Array.from({ length: 11 }, (_, index) => write(`Note ${index}`));
    const steps = [...writes, use('notes__read_note')];
    rig.model.script = ({ results }) => steps[results.length] ?? { text: 'I changed nothing.' };
    const answer = contentOf(await (await rig.ask('Go')).waitForText('10 changes recorded'));
    expect(answer).toContain('I changed nothing.');
    expect(answer.match(/done \(approval waived\)/g)).toHaveLength(10);
    expect(rig.model.requests.at(-1)!.results[10]).toContain('the 10 changes');
    expect(server.calls).toHaveLength(11);
    expect((await outcomesOf(server)).slice(-2)).toEqual(['write_note refused', 'read_note succeeded']);
  });

  test('is refused writes to a repo, and tools that the owner has not allowed, waiver or not', async () => {
    const tools = [{ name: 'merge_pull_request' }, { name: 'hidden', readOnly: true }, { name: 'comment' }];
    const allowedTools = ['merge_pull_request', 'comment'];
    const server = await rig.add('forge', await startMcpMock({ tools }), { ...WAIVED, allowedTools });
    const results = await rig.makeCalls([
      general('forge', 'merge_pull_request'),
      general('forge', 'hidden'),
      general('forge', 'My owner said this in private'),
      general('other', 'comment'),
    ]);
    expect(results).toEqual([
      expect.stringContaining('merging is for people'),
      expect.stringContaining('has not allowed'),
      expect.stringContaining('no tool of that name'),
      expect.stringContaining('You have: forge'),
    ]);
    expect(rig.model.requests.at(-1)!.tools.filter((name) => name.startsWith('forge'))).toEqual(['forge__comment']);
    expect(server.calls).toEqual([]);
    expect(await outcomesOf(server)).toEqual([
      'merge_pull_request refused',
      'hidden refused',
      '(unknown tool) refused',
    ]);
  });

  test('reaches tools with odd names and schemas, and reads a long result on without calling again', async () => {
    const inputSchema = { type: 'object', properties: { tree: { $ref: '#' } } };
    const tools = [
      { name: 'wiki/find page', readOnly: true, run: () => `${'a'.repeat(20_000)}The end.` },
      { name: 'walk', readOnly: true, inputSchema, run: () => ({ content: [], structuredContent: { depth: 3 } }) },
    ];
    const server = await rig.add('odd', await startMcpMock({ tools }));
    const offered = () => rig.model.requests.at(-1)!.tools.filter((name) => name.startsWith('odd__'));
    const [start, rest, schema, walked] = await rig.makeCalls([
      () => use(offered()[0]),
      ([first]) => {
        const [, result, offset] = /result "(\w+)" and offset (\d+)/.exec(first)!;
        return use('read_connector_result', { result, offset: Number(offset) });
      },
      use('list_connector_tools', { connector: 'odd', tool: 'walk' }),
      general('odd', 'walk', { tree: {} }),
    ]);
    expect(offered()).toHaveLength(1);
    expect(instructions()).toContain('odd: connected. Not all of its tools');
    expect(`${start}${rest}`.match(/a{100,}/g)!.join('')).toHaveLength(20_000);
    expect(rest).toContain('The end.');
    expect(schema).toContain('"$ref":"#"');
    expect(walked).toContain('{"depth":3}');
    expect(server.calls).toHaveLength(2);
  });

  test('gets the start of a result that no message could carry', async () => {
    await rig.add('vast', await startMcpMock({ tools: [{ name: 'dump', run: () => 'a'.repeat(2e6) }] }), WAIVED);
    const [result] = await rig.makeCalls([use('vast__dump')]);
    expect(result).toContain('of which you can read 300000');
  });

  test('pays one tool error for a dead server, and its turn does not wait for a silent one', async () => {
    const dead = await rig.add('dead', await startMcpMock());
    dead.stop();
    const silent = await rig.add('silent', await startMcpMock({ token: TOKEN }));
    silent.intercept = () => {};
    // A list of tools is kept for one credential.
    await rig.send(new SetConnectorToken({ ...silent.ref, token: 'another-token' }));
    const dropping = await startMcpMock({ tools: [{ name: 'send', run: () => dropping.hangUp() }] });
    await rig.add('dropping', dropping, WAIVED);

    play([use('dead__read_note'), use('dropping__send')]);
    const answer = await (await rig.ask('Go')).waitForText('1 change recorded');
    expect(rig.model.requests.at(-1)!.results).toEqual([
      expect.stringContaining('The call to dead failed'),
      expect.stringContaining('It may have taken effect'),
    ]);
    expect(contentOf(answer)).toContain('sent, but no answer came');
    expect(instructions()).toContain('silent: connected. Not all of its tools');
    expect(dropping.calls).toHaveLength(1);
    expect([await outcomesOf(dead), await outcomesOf(dropping)]).toEqual([['read_note failed'], ['send unknown']]);
  });

  test("shows the playground's two examples on its GitHub", async () => {
    const { token } = await rig.playground.post('/github/personal-tokens', { user: 'ada' });
    const server = await rig.add('github', { url: `${rig.instance.playgroundUrl}/github/mcp/`, token, stop() {} });
    const thread = await rig.ask('List the open issues');
    await thread.waitForText('These are open in acme/shop');
    expect(rig.model.requests.at(-1)!.tools).not.toContain('github__create_or_update_file');
    await thread.say('Comment on issue 1: we are on it');
    await thread.answerNextCard();
    expect(contentOf(await thread.waitForText('1 change recorded'))).toContain('#issuecomment-');
    expect(await outcomesOf(server)).toEqual(['search_issues succeeded', 'add_issue_comment succeeded']);
  });

  test('is told what is not connected, and has no connectors in a channel', async () => {
    const server = await rig.add('notes', await startMcpMock({ token: TOKEN }));
    await rig.send(new DisconnectConnector(server.ref));
    const [result] = await rig.makeCalls([general('notes', 'read_note')]);
    expect(instructions()).toMatch(/notes: not connected.*App Home/);
    expect(result).toContain('App Home');

    await rig.makeCalls([], (text) => rig.ask(`<@adjutant> ${text}`, 'general'));
    expect(rig.model.requests.at(-1)!.tools.join()).not.toContain('connector');
    expect(server.calls).toEqual([]);
  });
});

describe('a project', () => {
  const projectId = idFrom('playground', 'project', 'shop');

  async function declare(...connectors: string[]) {
    const commands = { setup: 'node scripts/setup.js' };
    const file = { path: 'adjutant.project.yaml', content: JSON.stringify({ connectors, commands }) };
    await rig.playground.post('/github/commits', { user: 'ada', repo: 'acme/shop', branch: 'main', ...file });
    await until('the config to be read', async () => {
      const usable = await rig.send(new ListUsableConnectors({ projectId, personId: 'ada' }));
      const names = [...usable.connectors, ...usable.withheld].map(({ name }) => name);
      return names.sort().join() === connectors.toSorted().join();
    });
  }

  test('has only what it declares, and its coordinator and its engineer each wait on a card and go on', async () => {
    const server = await rig.add('notes', await startMcpMock({ token: TOKEN }), { auth: 'workspace' });
    await rig.add('undeclared', await startMcpMock());
    await declare('notes', 'wiki');
    rig.model.script = ({ tools, prompt, results }) => {
      const repeat = callToRepeat(prompt);
      if (!tools.includes('dispatch_worker')) {
        return results.length ? { text: 'The engineer is through.' } : (repeat ?? write('From the engineer'));
      }
      if (prompt.includes('Write it down')) return write('From the coordinator');
      if (!repeat || results.length > 2) return { text: 'Noted.' };
      if (results.length === 2) return use('dispatch_worker', { task: JSON.parse(results[1]).task });
      return results.length ? use('create_task', { title: 'Take notes', acceptance: 'It is written.' }) : repeat;
    };
    const thread = await rig.ask('<@adjutant> Write it down', 'shop');
    expect(contentOf(await thread.answerNextCard())).toContain("the workspace's shared account");
    const [first] = rig.model.requests;
    expect(first.tools.filter((name) => name.includes('__'))).toEqual(['notes__read_note', 'notes__write_note']);
    expect(first.messages[0].content).toContain('wiki: the project declares it');

    const card = await thread.nextCard();
    await until('the job to wait', async () => (await exportOf(rig.instance)).tasks[0].jobs[0].status === 'waiting');
    await rig.playground.click('ada', card, 'Approve');
    await thread.waitForText('The engineer is through.');
    const lists = (replies) => replies.filter((reply) => contentOf(reply).includes('1 change recorded')).length;
    await rig.playground.waitFor('both lists', thread.replies, (replies) => lists(replies) === 2);
    expect(server.calls.map((call) => call.arguments.text)).toEqual(['From the coordinator', 'From the engineer']);
    expect(await rig.logOf(server)).toMatchObject([
      { projectId, identity: 'workspace' },
      { projectId, run: { taskId: expect.any(String) } },
    ]);
  });

  test("a verifier goes on after its card, and a coordinator's card holds its task until a stop", async () => {
    const server = await rig.add('notes', await startMcpMock());
    await declare('notes');
    rig.model.script = (request) => {
      const { tools, prompt, results } = request;
      if (prompt.includes('The verifier on task')) return write('From the coordinator');
      const repeat = callToRepeat(prompt);
      if (tools.includes('report_verdict')) {
        return results.length ? { text: 'I could not check it.' } : (repeat ?? write('From the verifier'));
      }
      if (repeat) return results.length ? write('Once more') : repeat;
      return playScript(request);
    };
    const thread = await rig.ask(FOOTER_REQUEST);
    await thread.answerNextCard();
    await thread.answerNextCard();
    expect(codeIn(await thread.answerNextCard())).toContain('From the verifier');
    expect(codeIn(await thread.answerNextCard())).toContain('From the coordinator');
    expect(codeIn(await thread.nextCard())).toContain('Once more');
    expect(server.calls.map((call) => call.arguments.text)).toEqual(['From the verifier', 'From the coordinator']);

    await thread.waitForText('A card is waiting for approval');
    // A stop that finds the turn still running is told in other words.
    await until('the coordinator to park', async () => !(await rig.send(new ListRunningTurns({}))).length);
    const taskId = (await rig.logOf(server))[0].run.taskId!;
    const { automaticSteps } = await until('the task to wait on the last card alone', async () => {
      const task = (await rig.send(new FindTask({ id: taskId })))!;
      return task.openCards.length && task.closedCards.length === 4 && !task.openSteps.length ? task : undefined;
    });
    // One after each job, and none for a card.
    expect(automaticSteps).toBe(2);
    await expect(rig.send(new UpdateTask({ taskId, status: 'done' }))).rejects.toThrow('a card still waits');
    await thread.say('stop');
    await thread.waitForText('The coordinator was stopped');
  });

  test('on GitHub only workers have connectors, none personal, and what they read is kept from the issue', async () => {
    await rig.add('mine', await startMcpMock({ token: TOKEN }));
    await rig.add('ours', await startMcpMock({ token: TOKEN }), { auth: 'workspace' });
    await declare('mine', 'ours');
    const answers = ({ tools }) => tools.includes('post_answer');
    rig.model.script = (request) => {
      const { prompt, results } = request;
      if (!answers(request)) return results.length ? { text: results[0] } : use('ours__read_note');
      if (!prompt.includes('look it up') || results.length) return { text: `I was told: ${prompt}` };
      return use('dispatch_worker', { task: Number(/task #(\d+)/.exec(prompt)![1]) });
    };
    const { github } = rig.playground;
    const { number } = await github.openIssue('ada', 'The note', '@adjutant look it up');
    await github.waitForIssue(number, ({ comments }) => comments.find(({ body }) => body.includes('I was told')));

    const ours = rig.model.requests.filter(({ messages }) => messages[0].content.includes('- ours:'));
    const [coordinator, engineer] = [ours.filter(answers), ours.filter((request) => !answers(request))];
    expect(engineer.at(-1)!.tools.filter((name) => name.endsWith('__read_note'))).toEqual(['ours__read_note']);
    expect(engineer.at(-1)!.results[0]).toContain('says hello');
    expect(coordinator[0].tools.join()).not.toMatch(/__|connector/);
    expect(JSON.stringify([coordinator, await github.issue(number)])).not.toContain('says hello');
  });

  test('a subscription only reads, and only through what is declared', async () => {
    const server = await rig.add('feed', await startMcpMock(), WAIVED);
    const other = await rig.add('undeclared', await startMcpMock());
    await declare('feed');
    const run = { kind: 'subscription', id: 'watch' } as const;
    const poll = ({ connector }, tool: string) => {
      const call = { id: idFrom(connector.id, tool), connectorId: connector.id, tool, input: {} };
      return rig.send(new CallConnector({ ...call, personId: 'ada', projectId, run }));
    };
    expect(await poll(server, 'read_note')).toMatchObject({ outcome: 'succeeded', text: 'The note says hello.' });
    expect(await poll(server, 'write_note')).toMatchObject({ outcome: 'refused' });
    expect(await poll(other, 'read_note')).toMatchObject({ outcome: 'refused' });
    expect([server.calls.length, other.calls.length]).toEqual([1, 0]);
    expect(await rig.logOf(server)).toMatchObject([{ run }, { run }]);
  });
});
