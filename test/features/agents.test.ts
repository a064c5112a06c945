import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { runningOn } from '../../services/cli/src/home/run-record.js';
import { branchOn, exportOf, FOOTER_REQUEST, ThreadView } from '../support/job.js';
import { playScript } from '../support/model.js';
import { contentOf } from '../support/playground.js';
import { bash, useScripted } from '../support/scripted.js';
import { until } from '../support/until.js';

// The test writes the model's part, and every card parks its turn at once.
const rig = useScripted({ ADJUTANT_HOLD_SECONDS: '0' });
const { makeCalls } = rig;
let instance, model, playground;
beforeAll(() => void ({ instance, model, playground } = rig));

const isCoordinator = ({ tools }) => tools.includes('dispatch_worker');

const asBot = (calls, user = 'ada') => makeCalls(calls, (text) => ThreadView.start(instance, text, `dm-${user}`, user));
const asCoordinator = (calls) => makeCalls(calls, (text) => ThreadView.start(instance, `<@adjutant> ${text}`, 'shop'));
const taskOn = async (branch) => (await exportOf(instance)).tasks.find((task) => task.branch === branch);

describe('a conversation', () => {
  test('a model error is told, and the next message works', async () => {
    model.script = () => ({ status: 402, message: 'Out of credit' });
    const thread = await ThreadView.start(instance, 'Hello');
    await thread.waitForText('402');
    model.script = () => ({ text: 'Back again.' });
    await thread.say('Hello again');
    await thread.waitForText('Back again.');
  });

  test("a model's words ping nobody, in a reply or on a card", async () => {
    const pings = '<!channel> <!here> <@ben> <!subteam^S1>';
    const others = ({ results }) => ({ text: results.length ? 'Fine.' : pings });
    model.script = others;
    const thread = await ThreadView.start(instance, '<@adjutant> shout', 'general');
    await thread.waitForText('subteam');
    await asBot([
      { tool: 'send_to_project', input: { project: 'shop', title: pings, request: pings, acceptance: pings } },
    ]);
    await playground.waitForMessage(
      'dm-ada',
      ({ username, streaming, text }) => username === 'shop coordinator' && !streaming && text.includes('subteam'),
    );

    const posted = [...(await playground.messages('general')), ...(await playground.messages('dm-ada'))];
    // Slack draws plain_text as it is, and reads mentions everywhere else.
    const live = JSON.stringify(posted, (_key, value) => (value?.type === 'plain_text' ? undefined : value));
    expect(live).not.toMatch(/<!|<@ben/);
  });

  test('only its owner wakes a bot, and a shared thread has none of their files', async () => {
    await asBot([bash('echo secret > ~/private.txt')]);
    let thread;
    const [seen] = await makeCalls(
      [bash('cat ~/private.txt')],
      async (text) => (thread = await ThreadView.start(instance, `<@adjutant> ${text}`, 'general')),
    );
    expect(seen).toContain('No such file');

    const asked = model.requests.length;
    await thread.say('<@adjutant> show me', 'ben');
    await playground.waitForMessage('general', ({ ephemeral_to }) => ephemeral_to === 'ben');
    expect(model.requests).toHaveLength(asked);
  });
});

describe('a computer', () => {
  test("cannot read the host's data folder, reach NATS or PostgreSQL, or find the model's key", async () => {
    writeFileSync(join(instance.home, 'canary'), 'tweet');
    const ports = Object.values(runningOn(instance.home)!.servers!).map((url) => new URL(url).port);
    expect(ports).toHaveLength(2);
    const connect = (port) =>
      `node -e "require('net').connect(${port}, '127.0.0.1').on('connect', () => { console.log('REACHED'); process.exit() }).on('error', (e) => console.log(e.code))"`;

    const [files, sockets, key] = await asBot([
      bash(`cat '${instance.home}/canary'; ls '${instance.home}'`),
      bash(ports.map(connect).join('\n')),
      // Counted in the shell, because the runtime masks whatever looks like a key in its output.
      bash(`for word in HOM[E]= '${model.key.slice(0, -1)}[${model.key.at(-1)}]'; do
              echo "found $(cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline 2>/dev/null | grep -ac "$word")"
            done`),
    ]);
    expect(files.match(/No such file/g)).toHaveLength(2);
    expect(sockets.match(/ECONNREFUSED/g)).toHaveLength(2);
    expect(key).toMatch(/found [1-9]\d*\nfound 0/);
  });
});

describe('tools', () => {
  test('a malformed call is refused with the reason, and the turn goes on', async () => {
    const [wrongType, unknownProject, stranger] = await asBot([
      { tool: 'send_to_project', input: { project: 'shop', title: 7, request: 'x' } },
      { tool: 'send_to_project', input: { project: 'mall', title: 't', request: 'r', acceptance: 'a' } },
      { tool: 'handoff_status', input: { handoff: 'nothing' } },
    ]);
    expect(wrongType).toMatch(/title: .*expected string.*acceptance: /);
    expect(unknownProject).toContain('The projects are: shop.');
    expect(stranger).toContain('You have no handoff');
  });

  test('the coordinator has its own tools and no others', async () => {
    await asCoordinator([]);
    expect(model.requests.at(-1).tools.toSorted()).toEqual([
      'create_task',
      'dispatch_verifier',
      'dispatch_worker',
      'draft_plan',
      'join_task',
      'list_plans',
      'list_saved_plans',
      'list_tasks',
      'propose_amendment',
      'propose_settings',
      'read_artifact',
      'read_context',
      'read_plan',
      'read_project_config',
      'repo_read',
      'repo_search',
      'revise_plan',
      'start_saved_plan',
      'stop_worker',
      'task',
      'update_task',
      'worker_status',
      'worker_transcript',
      'write_context',
    ]);
  });

  test("a project's coordinator takes one turn at a time", async () => {
    let release;
    const released = new Promise((resolve) => (release = resolve));
    model.script = async ({ prompt }) => (prompt.includes('first') ? released : { text: 'Second answer.' });
    const first = await ThreadView.start(instance, '<@adjutant> first', 'shop');
    await until('the first turn', () => model.requests.length);
    const second = await ThreadView.start(instance, '<@adjutant> second', 'shop', 'ben');
    // The second reaction says that it is queued.
    await playground.waitForMessage('shop', ({ ts, reactions }) => ts === second.ts && reactions?.length === 2);
    expect(model.requests).toHaveLength(1);

    release({ text: 'First answer.' });
    await first.waitForText('First answer.');
    await second.waitForText('Second answer.');
  });

  test("a bot passes its owner's answer to the project's question, and nobody else's bot can", async () => {
    const question = 'Red or blue?';
    model.script = ({ prompt, results }) => {
      const task = Number(/New task #(\d+)/.exec(prompt)?.[1]);
      if (task && !results.length) return { tool: 'update_task', input: { task, status: 'needs_input', question } };
      return { text: task ? 'I asked.' : `I heard: ${prompt.trim().split('\n').at(-1)}` };
    };
    let thread;
    const [sent] = await makeCalls(
      [
        {
          tool: 'send_to_project',
          input: { project: 'Shop', title: 'Paint it', request: 'Paint', acceptance: 'Painted' },
        },
      ],
      async (text) => (thread = await ThreadView.start(instance, text)),
    );
    const { handoff } = JSON.parse(sent);
    expect(contentOf(await thread.waitForStage('Needs your input'))).toContain(question);

    const [intrusion] = await asBot([{ tool: 'message_project', input: { handoff, message: 'Red', question } }], 'ben');
    expect(intrusion).toContain('You have no handoff');
    const [overheard] = await makeCalls([{ tool: 'handoff_status', input: { handoff } }], (text) =>
      ThreadView.start(instance, `<@adjutant> ${text}`, 'general'),
    );
    expect(overheard).toContain('You have no handoff');
    const [status, unnamed] = await asBot([
      { tool: 'handoff_status', input: { handoff } },
      { tool: 'message_project', input: { handoff, message: 'Green' } },
      { tool: 'message_project', input: { handoff, message: 'Blue', question } },
    ]);
    expect(JSON.parse(status).handoffs).toMatchObject([{ stage: 'Needs your input', question }]);
    expect(unnamed).toContain('The project is asking');
    await thread.waitForText('I heard: Blue');
    // This coordinator only talks, so the task must not be left looking busy.
    await thread.waitForText('nobody at work on this task');
    expect((await thread.replies()).map(contentOf).join()).not.toMatch(/I heard: (Red|Green)/);
  });
});

describe('a job', () => {
  test('a verifier cannot push, and its issues send the same engineer round again', async () => {
    let verifierPush;
    let rounds = 0;
    model.script = (request) => {
      const { tools, prompt, results } = request;
      if (tools.includes('report_verdict') && !rounds) {
        if (!results.length) return bash('git commit -q --allow-empty -m mine && git push origin HEAD:refs/heads/mine');
        verifierPush = results[0];
        rounds++;
        return { tool: 'report_verdict', input: { result: 'issues', summary: 'It needs a year.' } };
      }
      if (isCoordinator(request) && prompt.includes('verdict is "issues"') && prompt.includes('The verifier on')) {
        const task = Number(/task #(\d+)/.exec(prompt)[1]);
        return results.length ? { text: 'Fixing.' } : { tool: 'dispatch_worker', input: { task } };
      }
      if (tools.includes('create_pull_request') && !tools.includes('send_to_project') && rounds) {
        if (results.length || !prompt.includes('It needs a year.')) return { text: 'Fixed.' };
        return bash("sed -i 's|</footer>| 2026&|' public/index.html && git commit -qam 'Add the year' && git push");
      }
      return playScript(request);
    };

    const thread = await ThreadView.start(instance, FOOTER_REQUEST);
    const branch = branchOn(await thread.answerNextCard());
    await thread.answerNextCard();
    const fix = await thread.answerNextCard();
    expect(contentOf(fix)).toContain('Add the year');
    expect(contentOf(fix)).not.toContain('Add a footer to the home page');
    await thread.waitForText('the verifier passed its head');

    const { branches } = await playground.repo();
    expect(verifierPush).toMatch(/verifier may only fetch/i);
    expect(branches).not.toHaveProperty('mine');
    expect(await taskOn(branch)).toMatchObject({ status: 'done', verdict: { result: 'pass', sha: branches[branch] } });
  });

  test('the coordinator can read what it did, and stopping it withdraws its card', async () => {
    const thread = await ThreadView.start(instance, FOOTER_REQUEST);
    const push = await thread.nextCard();
    const branch = branchOn(push);
    const { number: task } = await until('the job to park', async () => {
      const found = await taskOn(branch);
      return found.jobs[0].status === 'waiting' && found;
    });

    const [transcript, tooEarly, stopped, listed] = await asCoordinator([
      { tool: 'worker_transcript', input: { task } },
      { tool: 'update_task', input: { task, status: 'done' } },
      { tool: 'stop_worker', input: { task } },
      { tool: 'list_tasks', input: { statuses: ['in_progress'] } },
    ]);
    expect(transcript).toMatch(/setup Setup: passed \(\d+ s\)[^]*held for approval/);
    expect(tooEarly).toContain('its engineer is still waiting');
    expect(JSON.parse(stopped).jobs).toMatchObject([{ status: 'stopped' }]);
    expect(JSON.parse(listed).tasks[0]).toMatchObject({ task, title: 'Add a footer' });

    await thread.waitFor((message) => message.ts === push.ts && /withdrawn/i.test(contentOf(message)));
    await expect(playground.click('ada', push, 'Approve')).rejects.toThrow('404');
    expect((await playground.repo()).branches).not.toHaveProperty([branch]);
    // It was stopped from another thread, and must not be left with nobody due to act.
    await thread.waitForStage('Needs your input');
  });

  test('a member who carries on a task from elsewhere gets its cards where they can answer them', async () => {
    const thread = await ThreadView.start(instance, FOOTER_REQUEST);
    const { number: task } = await taskOn(branchOn(await thread.answerNextCard('Decline')));
    await thread.waitForStage('Needs your input');
    await makeCalls([{ tool: 'dispatch_worker', input: { task } }], (text) =>
      ThreadView.start(instance, `<@adjutant> ${text}`, 'shop', 'ben'),
    );
    await playground.click('ben', await playground.waitForButton('dm-ben', 'Decline'), 'Decline');
    await playground.waitForMessage('dm-ben', ({ text }) => text.includes('Declined by <@ben>'));
    await until('the task to ask again', async () => {
      const { status, jobs } = (await exportOf(instance)).tasks.find(({ number }) => number === task);
      return status === 'needs_input' && jobs[1].status === 'finished';
    });
  });

  test('a task filed by a turn that then fails asks how to go on', async () => {
    model.script = ({ results }) =>
      results.length ? { status: 402 } : { tool: 'create_task', input: { title: 'Half begun', acceptance: 'Whole' } };
    const thread = await ThreadView.start(instance, '<@adjutant> begin', 'shop');
    expect(contentOf(await thread.waitForStage('Needs your input'))).toContain('402');
  });

  test("a bot's own push takes the same road", async () => {
    model.script = ({ prompt }) =>
      prompt.includes('Your push')
        ? { text: prompt.includes('was approved') ? 'It landed.' : 'It did not land.' }
        : bash(`git clone -q https://github.com/acme/shop own && cd own && git commit -q --allow-empty -m 'My own work'
                git push origin HEAD:refs/heads/own-work`);
    const thread = await ThreadView.start(instance, 'Push it yourself');
    const push = await thread.nextCard();
    expect(contentOf(push)).toContain('My own work');
    expect((await playground.repo()).branches).not.toHaveProperty('own-work');
    await playground.click('ada', push, 'Approve');
    await playground.waitForRepo(({ branches }) => branches['own-work']);
    await thread.waitForText('It landed.');
  });

  test('a set-up command that fails blocks the job before its agent starts', async () => {
    const content = 'commands:\n  setup: echo no compiler; exit 3\n';
    await playground.post('/github/commits', {
      user: 'ada',
      repo: 'acme/shop',
      branch: 'main',
      path: 'adjutant.project.yaml',
      content,
    });
    const thread = await ThreadView.start(instance, FOOTER_REQUEST);
    expect(contentOf(await thread.waitForStage('Needs your input'))).toContain('Setup');
    expect((await exportOf(instance)).tasks.at(-1).jobs).toMatchObject([{ status: 'blocked' }]);
    expect(model.requests.some(({ prompt }) => /^Task #\d+:/m.test(prompt))).toBe(false);
    expect(JSON.parse(await instance.cli('status', '--json')).parked).toBe(0);
  });

  test('a template blocks the job where computers are not Docker containers', async () => {
    const file = { path: 'adjutant.project.yaml', content: 'template: node-postgres\n' };
    await playground.post('/github/commits', { user: 'ada', repo: 'acme/shop', branch: 'main', ...file });
    const thread = await ThreadView.start(instance, FOOTER_REQUEST);
    expect(contentOf(await thread.waitForStage('Needs your input'))).toMatch(/was blocked.*needs Docker/);
  });
});
