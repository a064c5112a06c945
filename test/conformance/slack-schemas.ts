import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Ajv } from 'ajv';
import { cachedJson } from './cache.js';
import { problemsOf } from './problems.js';

const require = createRequire(import.meta.url);
const ajv = new Ajv({
  strict: false,
  allErrors: true,
  inlineRefs: false,
  validateSchema: false,
  code: { optimize: false },
});
const programs = new Map();
const validators = new Map();

const TYPES = { name: '@slack/types', file: 'dist/index.d.ts' };
const REPLIES = { name: '@slack/web-api', file: 'dist/types/response/index.d.ts' };

function generate(path: string, type: string) {
  const tools = require('ts-json-schema-generator');
  const config = { ...tools.DEFAULT_CONFIG, path, skipTypeCheck: true, jsDoc: 'none' };
  if (!programs.has(path)) programs.set(path, tools.createProgram(config));
  const program = programs.get(path);
  // A new one for each type: a generator that is used again leaves out definitions that it gave before.
  const generator = new tools.SchemaGenerator(
    program,
    tools.createParser(program, config),
    tools.createFormatter(config),
    config,
  );
  // Blocks inside another type are checked apart, and would be most of what there is to compile.
  const withoutBlocks = (key, schema) => (key === 'blocks' && type !== 'KnownBlock' ? { type: 'array' } : schema);
  return JSON.stringify(generator.createSchema(type), withoutBlocks);
}

/** Holds a value to one of the TypeScript types that Slack publishes. A field that the type lacks is a problem too. */
async function problemsAgainst({ name, file }: typeof TYPES, type: string, value: unknown) {
  if (!validators.has(type)) {
    const folder = join(dirname(require.resolve(name)), '..');
    const key = `slack-${type}-${require(join(folder, 'package.json')).version}`;
    validators.set(type, ajv.compile(await cachedJson(key, async () => generate(join(folder, file), type))));
  }
  return problemsOf(validators.get(type), value);
}

const pascalCase = (name: string) => name.replace(/(?:^|[._])(\w)/g, (_match, first) => first.toUpperCase());

export async function problemsInBlocks(blocks) {
  const problems: string[] = [];
  for (const [index, block] of blocks.entries()) {
    // Against the whole union, one wrong field gives a complaint for each kind of block.
    const fits = !(await problemsAgainst(TYPES, 'KnownBlock', block)).length;
    if (!fits) problems.push(`block ${index} is no KnownBlock: ${JSON.stringify(block)}`);
  }
  return problems;
}

/** A mention's files have these in their type, and a message's do not. */
const ON_FILES = ['file_access', 'timestamp', 'user_team', 'media_display_type'].map((field) => `/files/${field}`);

/** What Slack documents and its types leave out. The reply types are made from a few recorded replies. */
const UNTYPED: Record<string, string[]> = {
  ConversationsInfoResponse: ['/channel/user'],
  ConversationsRepliesResponse: ['/messages/subtype', '/messages/username', '/messages/icons'],
  ChatStopStreamResponse: ['/message/metadata'],
  FileShareMessageEvent: ['/team', ...ON_FILES],
  AppMentionEvent: ['/files/channels', '/files/groups'],
  GenericMessageEvent: ['/app_id', '/metadata', ...ON_FILES],
  BotMessageEvent: ['/app_id', '/team'],
  AppHomeOpenedEvent: ['/view/id', '/view/hash', '/view/team_id', '/view/app_id', '/view/bot_id'],
};

/** Replies and events type their blocks loosely, so those are taken out and held to Block Kit's own types. */
async function problemsWithBlocksApart(source: typeof TYPES, type: string, value: unknown) {
  const blocks: unknown[] = [];
  const typedPart = (node, path = '') => {
    if (path.endsWith('/blocks')) return (blocks.push(...node), []);
    // An app puts what it likes there.
    if (path.endsWith('/event_payload')) return {};
    if (Array.isArray(node)) return node.map((item) => typedPart(item, path));
    if (!node || typeof node !== 'object') return node;
    const fields = Object.entries(node).filter(([key]) => !UNTYPED[type]?.includes(`${path}/${key}`));
    return Object.fromEntries(fields.map(([key, field]) => [key, typedPart(field, `${path}/${key}`)]));
  };
  return [...(await problemsAgainst(source, type, typedPart(value))), ...(await problemsInBlocks(blocks))];
}

export const problemsInReply = (method: string, reply: unknown) =>
  problemsWithBlocksApart(REPLIES, `${pascalCase(method)}Response`, reply);

export async function problemsInEvent(event): Promise<string[]> {
  const name = event.subtype ?? (event.type === 'message' ? 'generic_message' : event.type);
  // The types take the messages inside an edit or a deletion for whole events, so they are checked as such.
  const { channel, channel_type, event_ts } = event;
  const inner = ['message', 'previous_message'].filter((key) => event[key]);
  const bare = { type: 'message', channel, channel_type, event_ts };
  const standIn = { ...bare, user: 'U1', ts: event_ts };
  const outer = { ...event, ...Object.fromEntries(inner.map((key) => [key, standIn])) };
  const problems = await problemsWithBlocksApart(
    TYPES,
    `${pascalCase(name === 'file_share' ? 'file_share_message' : name)}Event`,
    outer,
  );
  for (const key of inner) problems.push(...(await problemsInEvent({ ...bare, ...event[key] })));
  return problems;
}
