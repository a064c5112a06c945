import { describe, expect, test } from '@jest/globals';
import { connectorDigest, ConnectorPreset } from '#contracts';
import { RecordConnectorChange, RecordConnectorRemoval, RecordConnectors } from '#contracts';
import { scenario } from '#eventing';
import { Settings } from '#platform';
import { catalog, connectorIdOf, MOST_CONNECTORS, workspaceIdOf } from './catalog.js';
import { serversOf } from './presets.js';

const { given, event } = scenario(catalog);
const BASE = { name: 'wiki', title: 'Wiki', url: 'https://wiki.test/mcp', auth: 'token' };
const add = (...wanted) =>
  new RecordConnectors('acme', {
    by: 'ada',
    connectors: wanted.map((fields, index) => ({ ...BASE, id: `c${index}`, workspaceId: 'acme', ...fields })),
  });
const stored = (fields) => given().after(add(fields)).state[0];
const change = (connector, fields) =>
  new RecordConnectorChange('acme', {
    connectorId: connector.id,
    by: 'ada',
    settings: { ...connector, ...fields },
    basedOn: connectorDigest(connector),
  });
const remove = new RecordConnectorRemoval('acme', { connectorId: 'c0', by: 'ada' });
const withWiki = given().after(add({}));
const [wiki] = withWiki.state;
const voided = event('catalog.credentials-voided', { connectorId: 'c0', credentialsId: wiki.credentialsId });

describe('adding', () => {
  test('tidies what was typed, and drops what its kind of auth does not use', () => {
    const typed = { name: ' Wiki ', url: ' HTTPS://Wiki.test:443/mcp#top ', allowedTools: ['a', 'b', 'a'] };
    const extras = { header: ' X-Key ', clientId: 'client', scopes: ['read'] };
    expect(stored({ ...typed, ...extras })).toEqual({ ...wiki, allowedTools: ['a', 'b'], header: 'X-Key' });
    expect(stored({ ...extras, auth: 'oauth' })).toEqual({ ...wiki, ...extras, auth: 'oauth', header: undefined });
  });

  test.each([
    ['name', 'my wiki'],
    ['name', '-wiki'],
    ['name', 'w'.repeat(41)],
    ['url', 'wiki.test/mcp'],
    ['url', 'npx -y some-server'],
    ['url', 'ftp://wiki.test'],
    ['url', 'https://wiki.test/a b'],
    ['url', 'https://ada:hunter2@wiki.test'],
    ['url', 'https://wiki.test/mcp?apiKey=hunter2'],
    ['url', 'http://wiki.example.org/mcp'],
    ['url', 'http://10.0.0.1.example.org/mcp'],
    ['url', `https://wiki.test/${'é'.repeat(400)}`],
    ['header', 'X-Key: hunter2'],
    ['header', 'Mcp-Session-Id'],
    ['allowedTools', ['get_*']],
    ['allowedTools', Array.from({ length: 201 }, (_, index) => `t${index}`)],
  ])('refuses a wrong %s (%#), without repeating a secret', (field, value) => {
    given()
      .when(add({ [field]: value }))
      .thenRefused(`wrong-${field}`);
    expect(() => stored({ [field]: value })).not.toThrow(/hunter2/);
  });

  test.each(['127.0.0.1:9', 'wiki:8080', '10.1.2.3', '172.20.0.1', '192.168.0.9', '[::1]', 'wiki.team.svc'])(
    'takes plain http for the private host %s',
    (host) => expect(stored({ url: `http://${host}/mcp` }).url).toBe(`http://${host}/mcp`),
  );

  test('takes plain http anywhere when no credential is sent', () =>
    expect(stored({ url: 'http://wiki.example.org/', auth: 'none' })).toBeDefined());

  test('refuses a name that is taken, in any case', () =>
    withWiki.when(add({ name: 'WIKI', id: 'other' })).thenRefused('wrong-name'));

  test('a preset adds only the servers that are lacking', () => {
    expect(withWiki.after(add({ id: 'again' }, { name: 'docs' })).state).toMatchObject([{ name: 'docs' }, wiki]);
  });

  test('stops at the limit', () => {
    const full = given().after(add(...Array.from({ length: MOST_CONNECTORS }, (_, index) => ({ name: `n${index}` }))));
    full.when(add({ id: 'more' })).thenRefused('too-many-connectors');
  });
});

describe('changing', () => {
  test.each([{ title: 'Docs' }, { allowedTools: ['a'] }, { approvalWaived: true }])('%j keeps credentials', (fields) =>
    withWiki
      .when(change(wiki, fields))
      .thenEmits(event('catalog.connector-changed', { connector: { ...wiki, ...fields }, by: 'ada' })),
  );

  test.each([
    { url: 'https://other.test/mcp' },
    { url: 'https://wiki.test:8443/mcp' },
    { url: 'https://wiki.test/tenant/mcp' },
    { url: 'https://wiki.test/mcp?tenant=other' },
    { url: 'https://wiki.test/mcp/readonly' },
    { header: 'User-Agent' },
    { auth: 'workspace' },
  ])('%j voids them', (fields) => {
    const [changed, ...rest] = catalog.decide([wiki], change(wiki, fields));
    expect(changed.data.connector.credentialsId).not.toBe(wiki.credentialsId);
    expect(rest).toEqual([voided]);
  });

  test.each([
    ['/mcp/', false],
    ['/mcp', false],
    ['/other/readonly', true],
  ])("GitHub's /mcp/readonly changed to %s voids them: %s", (path, voids) => {
    const github = stored({ preset: 'github', url: 'https://github.test/mcp/readonly' });
    expect(catalog.decide([github], change(github, { url: `https://github.test${path}` }))).toHaveLength(voids ? 2 : 1);
  });

  test('another OAuth client voids them', () => {
    const oauth = stored({ auth: 'oauth', clientId: 'one' });
    expect(catalog.decide([oauth], change(oauth, { clientId: 'two' }))).toContainEqual(voided);
  });

  test('going back to a host does not bring its credentials back', () => {
    const moved = withWiki.after(change(wiki, { url: 'https://other.test/mcp' }));
    const back = moved.after(change(moved.state[0], { url: wiki.url }));
    expect(new Set([withWiki, moved, back].map(({ state }) => state[0].credentialsId)).size).toBe(3);
  });

  test('a narrowing can be lifted', () => {
    const narrow = withWiki.after(change(wiki, { allowedTools: ['a'] }));
    expect(narrow.after(change(narrow.state[0], { allowedTools: undefined })).state).toEqual([wiki]);
  });

  test('an old form cannot undo a newer change, but may repeat it', () => {
    const narrow = withWiki.after(change(wiki, { allowedTools: ['a'] }));
    narrow.when(change(wiki, { title: 'Docs' })).thenRefused('connector-changed');
    narrow.when(change(wiki, { allowedTools: ['a'] })).thenNothing();
  });
});

test('deleting voids credentials once, and ends editing', () => {
  withWiki.when(remove).thenEmits(event('catalog.connector-removed', { connector: wiki, by: 'ada' }), voided);
  withWiki.after(remove).when(remove).thenNothing();
  withWiki.after(remove).when(change(wiki, {})).thenRefused('unknown-connector');
});

test.each(['acme', 'a_b', 'a_12'])("a connector's id gives back its workspace %s", (id) =>
  expect(workspaceIdOf(connectorIdOf(id, 'request'))).toBe(id),
);

describe('presets', () => {
  const githubUrlWith = (env) => serversOf('github', new Settings(env).githubMcpUrl)[0].url;

  test.each(ConnectorPreset.options)('%s passes the rules as it is', (preset) => {
    const servers = serversOf(preset, 'https://github.test/mcp');
    const { state } = given().after(add(...servers.map((server) => ({ ...server, preset, clientId: 'client' }))));
    expect(state).toEqual(expect.arrayContaining(servers.map((server) => expect.objectContaining(server))));
  });

  test("Google needs the team's own client", () =>
    given()
      .when(add({ preset: 'google-workspace', auth: 'oauth' }))
      .thenRefused('wrong-clientId'));

  test("GitHub's follows the host, and an Enterprise Server's tokens never go to the cloud", () => {
    expect(githubUrlWith({})).toBe('https://api.githubcopilot.com/mcp/readonly');
    expect(githubUrlWith({ ADJUTANT_GITHUB_URL: 'acme.ghe.com' })).toBe(
      'https://copilot-api.acme.ghe.com/mcp/readonly',
    );
    const own = { ADJUTANT_GITHUB_URL: 'git.acme.test' };
    expect(() => githubUrlWith(own)).toThrow('ADJUTANT_GITHUB_MCP_URL');
    expect(githubUrlWith({ ...own, ADJUTANT_GITHUB_MCP_URL: 'https://mcp.test/' })).toBe('https://mcp.test/readonly');
  });
});
