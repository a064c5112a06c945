import { appendFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, expect, test } from '@jest/globals';
import { callToRepeat } from '../../services/playground/src/model/demos/access.js';
import { chooseAccess, codeIn, command, isCallCard } from '../support/access.js';
import { connectInSlack, startTickets, TICKETS_TOKEN } from '../support/connection.js';
import { filesHolding } from '../support/files-holding.js';
import { expectOneLine, Instance } from '../support/instance.js';
import { contentOf } from '../support/playground.js';
import { useScripted } from '../support/scripted.js';

const tickets = await startTickets();
afterAll(tickets.stop);
// Every card parks its turn at once.
const rig = useScripted({ ...tickets.env, ADJUTANT_HOLD_SECONDS: '0' });

/** Each turn takes the next list of steps, and then says what they gave. */
function play(...turns) {
  let turn = -1;
  rig.model.script = async ({ prompt, results }) => {
    if (!results.length) turn++;
    const step = turns[turn]?.[results.length];
    const call = typeof step === 'function' ? await step(prompt) : step;
    return call ?? { text: `Turn ${turn} gave: ${results.join(' | ')}` };
  };
}
const lastRequest = () => JSON.stringify(rig.model.requests.at(-1));

const views = (user = 'ada') => rig.playground.views(user);
const homeComesTo = (pattern) =>
  rig.playground.waitFor(`Home to match ${pattern}`, views, ({ home }) => pattern.test(JSON.stringify(home)));

async function open(label, user = 'ada') {
  await rig.playground.openHomeTab(user, 'Tools');
  await rig.playground.clickInView(user, 'home', label);
}
async function modalOf(label, user = 'ada') {
  await open(label, user);
  return JSON.stringify(await rig.playground.waitForView(user, 'modal'));
}
const connect = (title, values, verb?) => connectInSlack(rig.playground, title, values, verb);
async function runsOf(user) {
  const shown = await modalOf('Connection runs', user);
  await rig.playground.closeModal(user);
  return shown;
}

test('a token that is refused costs one clear error, is not shown, and can be replaced', async () => {
  const [absent] = await rig.makeCalls([command('tickets issue list')]);
  expect(absent).toContain('not found');
  expect(lastRequest()).toMatch(/not connected: [^.]*Jira[^.]*Tickets/);

  await connect('Tickets', { Address: `${tickets.url}/`, Token: 'tkt-expired-long-ago' });
  const [refused] = await rig.makeCalls([command('tickets issue list')]);
  expect(refused).toMatch(/Signing in to Tickets failed[^]*Unknown token \*\*\*[^]*App Home/);

  const form = await modalOf('Edit Tickets');
  expect(form).toContain(tickets.url);
  expect(form).toContain('Saved. Leave this empty');
  expect(form).not.toContain('tkt-expired');
  await rig.playground.closeModal('ada');
  await connect('Tickets', { Token: TICKETS_TOKEN }, 'Edit');
});

test('in Auto a read runs with no card, and nothing holds the token once the turn is over', async () => {
  const holding = () => filesHolding(rig.instance.home, [TICKETS_TOKEN]);
  const background = { tool: 'bash', input: { ...command('tickets issue watch').input, mode: 'async' } };
  const signIns = tickets.count('/me');
  let during;
  play([
    () => ({ tool: 'view', input: { path: /\/tmp\/\S+tickets-skill\.md/.exec(lastRequest())[0] } }),
    command('tickets issue list | grep footer'),
    command('tickets issue token > token.txt; cat token.txt'),
    command('env | grep -c TICKETS_'),
    background,
    command('until [ -e watching ]; do sleep 0.1; done; cat /dev/shm/adjutant-connections/*/*/token | wc -c'),
    () => void (during = holding()),
  ]);
  const thread = await rig.ask('Go');
  await thread.waitForText('Turn 0 gave');
  const [skill, list, token, variables] = rig.model.requests.find(({ results }) => results.length === 6).results;
  expect(skill).toContain('List before you create.');
  expect(list).toMatch(/^T-1 Broken footer\n<.*exit code 0/);
  expect(token).toMatch(/^\*\*\*/);
  expect(variables).toMatch(/^0\n/);
  expect(during).toEqual([expect.stringContaining(join('tickets', 'token'))]);
  expect([tickets.count('/download'), tickets.count('/me') - signIns]).toEqual([1, 1]);

  // The bot hears that its background command was cut off.
  await thread.waitForText('Turn 1 gave');
  expect(rig.model.requests.at(-1).prompt).toContain('because the turn that ran it has ended');
  expect(holding()).toEqual([]);
  const [processes] = await rig.makeCalls([command('grep -ls TICKETS_TOKEN= /proc/*/environ | wc -l')]);
  expect(processes).toMatch(/^0\n/);
  expect(JSON.stringify(rig.model.requests)).not.toContain(TICKETS_TOKEN);
  expect((await thread.replies()).filter(isCallCard)).toEqual([]);
});

test('in Auto a write waits on a card, runs once, and cannot hide in a script', async () => {
  const create = command('tickets issue list && tickets issue create Approved');
  play([create], [callToRepeat, command('echo tickets issue create Hidden > s.sh'), command('sh s.sh'), create], []);
  const thread = await rig.ask('Go');
  const card = await thread.nextCard();
  expect(codeIn(card)).toBe(create.input.command);
  expect(contentOf(card)).toContain('In Tickets, as you');
  expect(tickets.created).toEqual([]);
  await rig.playground.click('ada', card, 'Approve');
  await thread.answerNextCard('Decline');
  await thread.waitForText('Turn 2 gave');
  const { results } = rig.model.requests.find((request) => request.results.length === 3);
  expect(results[0]).toContain('Made T-3');
  expect(results[2]).toContain('your owner must see it on a card');
  expect(tickets.created).toEqual(['Approved']);
  expect(filesHolding(rig.instance.home, [TICKETS_TOKEN])).toEqual([]);
});

test('approving a loop covers its runs, and nothing after it', async () => {
  play([command('for title in One Two; do tickets issue create $title; done')], [callToRepeat, command('sh s.sh')]);
  const thread = await rig.ask('Go');
  await thread.answerNextCard();
  await thread.waitForText('Turn 1 gave');
  expect(tickets.created).toEqual(['Approved', 'One', 'Two']);
  expect(rig.model.requests.at(-1).results[1]).toContain('your owner must see it on a card');
});

// The session's file then holds it, so this comes after the tests that search the disk.
test('a token that the bot has come by is masked on its card and in its answer', async () => {
  play([command(`tickets issue create ${TICKETS_TOKEN}`)], [{ text: `It was ${TICKETS_TOKEN}.` }]);
  const thread = await rig.ask('Go');
  expect(codeIn(await thread.answerNextCard('Decline'))).toBe('tickets issue create ***');
  await thread.waitForText('It was ***.');
  expect(JSON.stringify(await thread.replies())).not.toContain(TICKETS_TOKEN);
});

test('the stricter modes ask even before a read, and Full access before nothing', async () => {
  for (const mode of ['Supervised', 'Auto-accept edits']) {
    await chooseAccess(rig.playground, mode);
    play([command('tickets issue list')], [callToRepeat]);
    const thread = await rig.ask('Go');
    expect(codeIn(await thread.answerNextCard())).toBe('tickets issue list');
    await thread.waitForText('T-2 Slow search');
  }
  await chooseAccess(rig.playground, 'Full access');
  const results = await rig.makeCalls([command('sh s.sh'), command('tickets purge Hidden')]);
  expect(results).toEqual([expect.stringContaining('Made T-'), expect.stringContaining('exit code 3')]);
});

test('the owner alone reads the runs, which hold no argument', async () => {
  const shown = await runsOf('ada');
  expect(shown).toMatch(
    /`tickets`\\n\*May write\*[^`]*Exit code 3[^`]*Chief of Staff[^`]*`tickets issue`\\n\*May write/,
  );
  expect(shown).toMatch(/`tickets issue list`\\nReads {2}· {2}Done/);
  expect(shown).toMatch(/`tickets issue watch`\\nReads {2}· {2}No end recorded/);
  expect(shown).not.toMatch(/Hidden|Approved/);
  expect(await runsOf('ben')).toContain('Nothing has run yet');
});

test('a thread that others read has no connection', async () => {
  const [result] = await rig.makeCalls([command('tickets issue list')], (text) =>
    rig.ask(`<@adjutant> ${text}`, 'general'),
  );
  expect(result).toContain('not found');
});

test('a download with another checksum is never run', async () => {
  await connect('Tampered', { Address: tickets.url, Token: TICKETS_TOKEN });
  const signIns = tickets.count('/me');
  const [result] = await rig.makeCalls([command('tampered issue list')]);
  expect(result).toMatch(/Tampered's install step failed[^]*The checksum of http.* is \w{64}, and not \w{64}/);
  expect(tickets.count('/me')).toBe(signIns);
});

test('disconnecting stops the tool at once, even in a running turn', async () => {
  const list = command('tickets issue list');
  const disconnect = async () => {
    await open('Disconnect Tickets');
    await homeComesTo(/"Connect Tickets/);
    return list;
  };
  play([list, disconnect]);
  await (await rig.ask('Go')).waitForText('Turn 0 gave');
  expect(rig.model.requests.at(-1).results).toEqual([
    expect.stringContaining('T-1'),
    expect.stringContaining('your owner has disconnected that tool'),
  ]);
  expect(await rig.makeCalls([list])).toEqual([expect.stringContaining('not found')]);
});

test('a wrong folder stops the start, and the key is named', async () => {
  await appendFile(join(tickets.env.ADJUTANT_CONNECTIONS, 'tickets/connection.yaml'), '  readonly: [issue view]\n');
  const another = await Instance.create({ env: tickets.env });
  const outcome = await another.attempt(['start']).finally(another.remove);
  expectOneLine(outcome, 'tickets/connection.yaml. cli.readonly: is not a known key');
});
