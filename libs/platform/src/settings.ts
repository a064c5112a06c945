import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { z } from 'zod';
import {
  companyCertificatesOf,
  companyProxyOf,
  computerVariables,
  dockerSettingsOf,
  type CompanyProxy,
  type DockerSettings,
} from './computer-settings.js';
import { OperatorError } from './errors.js';
import { natsUrls } from './nats-address.js';
import { kubernetesSettingsOf, kubernetesVariables, type KubernetesSettings } from './kubernetes-settings.js';

const text = z.string();
const folder = text.transform((path) => resolve(path.replace(/^~(?=$|\/)/, homedir())));

const numberBetween = (min: number, max: number, what: string): z.ZodCoercedNumber => {
  const error = `must be ${what} from ${min} to ${max}`;
  return z.coerce.number({ error }).min(min, { error }).max(max, { error });
};
const port = numberBetween(1, 65535, 'a port number').int({ error: 'must be a whole number' });
const seconds = (min: number, max: number): z.ZodCoercedNumber => numberBetween(min, max, 'a number of seconds');

const url = (protocol: RegExp, example: string): z.ZodURL =>
  z.url({ protocol, error: `must be a URL like ${example}` });
const httpUrl = (example: string): z.ZodType<string, string> =>
  url(/^https?$/, example).transform((value) => value.replace(/\/+$/, ''));

const oneOf = <const T extends readonly [string, ...string[]]>(values: T): z.ZodType<T[number], string> =>
  text.toLowerCase().pipe(z.enum(values, { error: `must be one of ${values.join(', ')}` }));

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
}

const privateHost = z.union([z.hostname(), z.ipv6(), z.cidrv4(), z.cidrv6()], {
  error: 'must list host names, addresses or ranges such as 10.0.0.0/8',
});

const privateHosts = text
  .transform((list) =>
    list
      .toLowerCase()
      .split(/[\s,]+/)
      .filter(Boolean),
  )
  .pipe(z.array(privateHost))
  .default([]);

const DAY = 24 * 60 * 60;

const variables = z.object({
  ADJUTANT_HOME: folder.optional(),
  ADJUTANT_CACHE: folder.optional(),
  ADJUTANT_TEMPLATES: folder.optional(),
  ADJUTANT_CONNECTIONS: folder.optional(),
  ADJUTANT_BWRAP: text.default('bwrap'),
  ADJUTANT_HOST: text.default('127.0.0.1'),
  ADJUTANT_PORT: port.default(7400),
  ADJUTANT_PUBLIC_URL: httpUrl('https://adjutant.example.org')
    .refine((value) => /^https?:\/\/[^/?#@]+$/i.test(value), 'must be only a scheme, a host and perhaps a port')
    .transform((value) => new URL(value).origin)
    .optional(),
  ADJUTANT_PLAYGROUND_PORT: port.default(7401),
  ADJUTANT_PLAYGROUND_VERIFY: oneOf(['browser', 'tests']).default('browser'),
  ADJUTANT_LOG_LEVEL: oneOf(['trace', 'debug', 'info', 'warn', 'error', 'fatal', 'silent']).default('info'),
  NATS_URL: natsUrls.optional(),
  ADJUTANT_NATS_REPLICAS: numberBetween(1, 5, 'a number').int({ error: 'must be a whole number' }).optional(),
  DATABASE_URL: url(/^postgres(ql)?$/, 'postgres://user:password@host:5432/adjutant').optional(),

  ADJUTANT_MODEL_URL: httpUrl('https://host/v1').optional(),
  ADJUTANT_MODEL_KEY: text.optional(),
  ADJUTANT_MODEL: text.optional(),
  ADJUTANT_MODEL_KIND: oneOf(['openai', 'azure', 'anthropic']).default('openai'),
  ADJUTANT_MODEL_IMAGES: oneOf(['yes', 'no']).default('yes'),
  ADJUTANT_COPILOT_API_URL: httpUrl('https://api.githubcopilot.com').optional(),

  ADJUTANT_SEARCH_KIND: oneOf(['searxng', 'brave']).optional(),
  ADJUTANT_SEARCH_URL: httpUrl('https://searx.example.org').optional(),
  ADJUTANT_SEARCH_KEY: text.regex(/^[!-~]+$/, 'must be one word of plain characters').optional(),

  ADJUTANT_COMPUTERS: oneOf(['sandbox', 'docker', 'kubernetes']).optional(),
  ...computerVariables,
  ...kubernetesVariables,
  ADJUTANT_PRIVATE_HOSTS: privateHosts,
  ADJUTANT_CONNECTOR_HOSTS: privateHosts,
  ADJUTANT_HEALTH_HOSTS: privateHosts,

  ADJUTANT_ALLOW: text
    .transform((list) => list.split(/[\s,]+/).filter(Boolean))
    .pipe(z.array(oneOf(['guests', 'other-organisations', 'shared-channels'])))
    .default([]),

  ADJUTANT_SLACK_BOT_TOKEN: text.optional(),
  ADJUTANT_SLACK_APP_TOKEN: text.optional(),
  ADJUTANT_SLACK_SIGNING_SECRET: text.optional(),
  ADJUTANT_SLACK_API_URL: httpUrl('https://slack.com/api').default('https://slack.com/api'),

  ADJUTANT_GITHUB_APP_ID: text.optional(),
  ADJUTANT_GITHUB_PRIVATE_KEY: text.optional(),
  ADJUTANT_GITHUB_WEBHOOK_SECRET: text.optional(),
  ADJUTANT_GITHUB_POLL_SECONDS: seconds(1, 3600).default(30),
  ADJUTANT_GITHUB_SIGN_IN_CLIENT_ID: text.optional(),
  ADJUTANT_GITHUB_SIGN_IN_KIND: oneOf(['github-app', 'oauth-app']).default('github-app'),
  ADJUTANT_GITHUB_URL: text
    .transform((host) => (host.includes('://') ? host : `https://${host}`))
    .pipe(httpUrl('https://github.com'))
    .default('https://github.com'),
  ADJUTANT_GITHUB_API_URL: httpUrl('https://api.github.com').optional(),
  ADJUTANT_GITHUB_MCP_URL: httpUrl('https://api.githubcopilot.com/mcp').optional(),

  // The runtime moves a command to the background at 30 seconds, so git must have its answer well before.
  ADJUTANT_HOLD_SECONDS: seconds(0, 20).default(20),
  ADJUTANT_SLACK_ACK_SECONDS: seconds(1, 60).default(3),
  ADJUTANT_SCREEN_WAIT_SECONDS: seconds(0, DAY).default(600),
  ADJUTANT_STALL_SECONDS: seconds(1, DAY).default(300),
  ADJUTANT_TURN_SECONDS: seconds(1, DAY).default(3600),
  ADJUTANT_ROUTINE_SECONDS: seconds(1, DAY).default(1800),
  ADJUTANT_DRAIN_SECONDS: seconds(0, DAY).default(10),
  ADJUTANT_IDLE_SECONDS: seconds(1, DAY).default(1800),
  ADJUTANT_BACKGROUND_SECONDS: seconds(0, DAY).default(2700),
  ADJUTANT_PREPARE_SECONDS: seconds(0, DAY).default(10),
  ADJUTANT_TURNS_AT_ONCE: numberBetween(1, 1000, 'a number').int({ error: 'must be a whole number' }).default(10),
  ADJUTANT_TIME_ZONE: text.refine(isTimeZone, { error: 'must be a time zone like Europe/Paris' }).default('UTC'),
  ADJUTANT_CARD_SECONDS: seconds(1, 365 * DAY).default(14 * DAY),
  ADJUTANT_REMINDER_SECONDS: seconds(1, 365 * DAY).default(3600),
  ADJUTANT_CHECKS_SECONDS: seconds(1, 365 * DAY).default(2 * 3600),
  ADJUTANT_NO_CHECKS_SECONDS: seconds(0, 3600).default(60),
  ADJUTANT_LINK_SECONDS: seconds(1, 3600).default(300),
  ADJUTANT_RESERVE_MEBIBYTES: numberBetween(0, 1_000_000, 'a number of mebibytes').default(200),
  ADJUTANT_PUSH_MEBIBYTES: numberBetween(1, 2000, 'a number of mebibytes').default(200),
});

type Variables = z.infer<typeof variables> & { ADJUTANT_GITHUB_API_URL: string };
export type Outsiders = Variables['ADJUTANT_ALLOW'][number];
export type Environment = Record<string, string | undefined>;

/** Everything the operator can set. A class, so that Nest can inject it. */
export class Settings {
  readonly home: string;
  /** Where programs that the machine lacks are unpacked. */
  readonly cache: string;
  /** The bubblewrap program: a path, or a name on the PATH. */
  readonly bwrap: string;
  /** A team's own templates, beside those that are shipped. */
  readonly templatesFolder?: string;
  readonly connectionsFolder?: string;
  readonly host: string;
  readonly port: number;
  /** The origin at which people's browsers reach the web service. Unless it is set, only this machine's can. */
  readonly publicUrl: string;
  readonly playgroundPort: number;
  readonly playgroundTestsOnly: boolean;
  /** Known before there are credentials for them. */
  readonly addresses: { slackApi: string; github: string; githubApi: string };
  /** What the GitHub presets' addresses begin with. */
  readonly githubMcpUrl?: string;
  /** One URL, or several of one cluster. */
  readonly natsUrl?: string;
  /** How many servers keep each stream. Unless it is set, as many as keep the log. */
  readonly natsReplicas?: number;
  readonly databaseUrl?: string;
  readonly model?: { kind: Variables['ADJUTANT_MODEL_KIND']; url: string; name: string; key?: string; blind?: boolean };
  /** In place of the address that GitHub gives for Copilot. */
  readonly copilotApiUrl?: string;
  /** The service that bots search the web with. */
  readonly search?: { kind: NonNullable<Variables['ADJUTANT_SEARCH_KIND']>; url: string; key?: string };
  /** The provider that new computers must have. */
  readonly computers: Variables['ADJUTANT_COMPUTERS'];
  readonly docker: DockerSettings;
  /** Only when new computers are pods. */
  readonly kubernetes?: KubernetesSettings;
  /** Where the gateway also listens, for computers on other machines. */
  readonly gatewayPort?: number;
  readonly proxy?: CompanyProxy;
  /** In PEM. Trusted beside the usual ones. */
  readonly companyCertificates: string[];
  /** Private hosts and address ranges that computers may reach through the outbound proxy. */
  readonly privateHosts: string[];
  /** Private hosts and address ranges at which connectors, and the servers that sign people in to them, may be. */
  readonly connectorHosts: string[];
  /** With any, the only private hosts and address ranges that people's health checks may reach. */
  readonly healthHosts: string[];
  /** With an app token Slack is reached by Socket Mode. Without one, Slack sends signed requests over HTTP. */
  readonly slack?: { botToken: string; appToken?: string; signingSecret?: string; apiUrl: string };
  readonly github?: {
    appId: string;
    privateKey: string;
    webhookSecret?: string;
    url: string;
    apiUrl: string;
    pollSeconds: number;
  };
  /** The GitHub App or OAuth App that people sign in with. */
  readonly signIn?: { clientId: string; kind: Variables['ADJUTANT_GITHUB_SIGN_IN_KIND']; url: string; apiUrl: string };
  /** Who may use the app beyond the Slack workspace's full members, and where. */
  readonly allowed: Outsiders[];
  /** How long a push or tool call waits for its card before the turn is parked. */
  readonly holdSeconds: number;
  readonly screenWaitSeconds: number;
  /** How long a runtime may stay silent before its turn fails. */
  readonly stallSeconds: number;
  /** How long a turn may run. */
  readonly turnSeconds: number;
  readonly idleSeconds: number;
  /** How long a background command counts as young, and keeps its computer awake. */
  readonly backgroundSeconds: number;
  /** How long one run of a routine or a deferred check may work. */
  readonly routineSeconds: number;
  /** How long a project's set-up must take for its result to be kept as a prepared home. */
  readonly prepareSeconds: number;
  readonly turnsAtOnce: number;
  /** Where midnight ends a day of usage. */
  readonly timeZone: string;
  readonly drainSeconds: number;
  readonly slackAckSeconds: number;
  /** How long a card waits for an answer before it expires. */
  readonly cardSeconds: number;
  /** How long a card waits before its one reminder. */
  readonly reminderSeconds: number;
  /** How long a task waits for its checks before it asks a person. */
  readonly checksSeconds: number;
  /** How long a commit must have had no check to count as getting none. */
  readonly noChecksSeconds: number;
  /** How long a link to a web page can be opened. */
  readonly linkSeconds: number;
  /** The largest push that is held for a card. */
  readonly pushMebibytes: number;
  /** With less free on the home's disk, new work is refused. */
  readonly reserveMebibytes: number;

  constructor(environment: Environment) {
    const env = parseVariables(environment);
    this.home = env.ADJUTANT_HOME ?? join(homedir(), '.adjutant');
    this.cache = env.ADJUTANT_CACHE ?? defaultCache();
    this.bwrap = env.ADJUTANT_BWRAP;
    this.templatesFolder = env.ADJUTANT_TEMPLATES;
    this.connectionsFolder = env.ADJUTANT_CONNECTIONS;
    this.host = env.ADJUTANT_HOST;
    this.port = env.ADJUTANT_PORT;
    this.publicUrl = env.ADJUTANT_PUBLIC_URL ?? localUrl(this.host, this.port);
    this.playgroundPort = env.ADJUTANT_PLAYGROUND_PORT;
    this.playgroundTestsOnly = env.ADJUTANT_PLAYGROUND_VERIFY === 'tests';
    this.addresses = {
      slackApi: env.ADJUTANT_SLACK_API_URL,
      github: env.ADJUTANT_GITHUB_URL,
      githubApi: env.ADJUTANT_GITHUB_API_URL,
    };
    this.githubMcpUrl = env.ADJUTANT_GITHUB_MCP_URL ?? githubMcpOf(env.ADJUTANT_GITHUB_URL);
    this.natsUrl = env.NATS_URL;
    this.natsReplicas = env.NATS_URL ? env.ADJUTANT_NATS_REPLICAS : undefined;
    this.databaseUrl = env.DATABASE_URL;
    this.computers = env.ADJUTANT_COMPUTERS;
    this.docker = dockerSettingsOf(env);
    if (this.computers === 'kubernetes')
      this.kubernetes = kubernetesSettingsOf(env, environment.ADJUTANT_COMPUTER_IMAGE);
    this.gatewayPort = env.ADJUTANT_GATEWAY_PORT;
    this.proxy = companyProxyOf(env);
    this.companyCertificates = companyCertificatesOf(env);
    this.privateHosts = env.ADJUTANT_PRIVATE_HOSTS;
    this.connectorHosts = env.ADJUTANT_CONNECTOR_HOSTS;
    this.healthHosts = env.ADJUTANT_HEALTH_HOSTS;
    this.holdSeconds = env.ADJUTANT_HOLD_SECONDS;
    this.screenWaitSeconds = env.ADJUTANT_SCREEN_WAIT_SECONDS;
    this.stallSeconds = env.ADJUTANT_STALL_SECONDS;
    this.turnSeconds = env.ADJUTANT_TURN_SECONDS;
    this.idleSeconds = env.ADJUTANT_IDLE_SECONDS;
    this.backgroundSeconds = env.ADJUTANT_BACKGROUND_SECONDS;
    this.routineSeconds = env.ADJUTANT_ROUTINE_SECONDS;
    this.prepareSeconds = env.ADJUTANT_PREPARE_SECONDS;
    this.turnsAtOnce = env.ADJUTANT_TURNS_AT_ONCE;
    this.timeZone = env.ADJUTANT_TIME_ZONE;
    this.slackAckSeconds = env.ADJUTANT_SLACK_ACK_SECONDS;
    this.drainSeconds = env.ADJUTANT_DRAIN_SECONDS;
    this.cardSeconds = env.ADJUTANT_CARD_SECONDS;
    this.reminderSeconds = env.ADJUTANT_REMINDER_SECONDS;
    this.checksSeconds = env.ADJUTANT_CHECKS_SECONDS;
    this.noChecksSeconds = env.ADJUTANT_NO_CHECKS_SECONDS;
    this.linkSeconds = env.ADJUTANT_LINK_SECONDS;
    this.reserveMebibytes = env.ADJUTANT_RESERVE_MEBIBYTES;
    this.pushMebibytes = env.ADJUTANT_PUSH_MEBIBYTES;
    if (env.ADJUTANT_MODEL_URL) {
      const { ADJUTANT_MODEL_KIND: kind, ADJUTANT_MODEL: name = 'default', ADJUTANT_MODEL_KEY: key } = env;
      this.model = {
        kind,
        url: env.ADJUTANT_MODEL_URL,
        name,
        key,
        blind: env.ADJUTANT_MODEL_IMAGES === 'no' || undefined,
      };
    }
    this.copilotApiUrl = env.ADJUTANT_COPILOT_API_URL;
    this.search = searchServiceOf(env);
    if (env.ADJUTANT_SLACK_BOT_TOKEN) {
      this.slack = {
        botToken: env.ADJUTANT_SLACK_BOT_TOKEN,
        appToken: env.ADJUTANT_SLACK_APP_TOKEN,
        signingSecret: env.ADJUTANT_SLACK_SIGNING_SECRET,
        apiUrl: env.ADJUTANT_SLACK_API_URL,
      };
    }
    this.allowed = env.ADJUTANT_ALLOW;
    if (env.ADJUTANT_GITHUB_SIGN_IN_CLIENT_ID) {
      this.signIn = {
        clientId: env.ADJUTANT_GITHUB_SIGN_IN_CLIENT_ID,
        kind: env.ADJUTANT_GITHUB_SIGN_IN_KIND,
        url: env.ADJUTANT_GITHUB_URL,
        apiUrl: env.ADJUTANT_GITHUB_API_URL,
      };
    }
    if (env.ADJUTANT_GITHUB_APP_ID && env.ADJUTANT_GITHUB_PRIVATE_KEY) {
      this.github = {
        appId: env.ADJUTANT_GITHUB_APP_ID,
        privateKey: env.ADJUTANT_GITHUB_PRIVATE_KEY,
        webhookSecret: env.ADJUTANT_GITHUB_WEBHOOK_SECRET,
        pollSeconds: env.ADJUTANT_GITHUB_POLL_SECONDS,
        url: env.ADJUTANT_GITHUB_URL,
        apiUrl: env.ADJUTANT_GITHUB_API_URL,
      };
    }
  }
}

function localUrl(host: string, port: number): string {
  const reachable = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host;
  const url = `http://${reachable.includes(':') ? `[${reachable}]` : reachable}:${port}`;
  return URL.canParse(url) ? new URL(url).origin : url;
}

// Root's programs are run by other users, who cannot enter root's home.
const defaultCache = (): string =>
  process.getuid?.() === 0 ? '/var/cache/adjutant' : join(homedir(), '.cache', 'adjutant');

/** GitHub's own clouds serve the API from a host of its own, and Enterprise Server from a path. */
function githubApiOf(webUrl: string): string {
  const { host } = new URL(webUrl);
  return host === 'github.com' || host.endsWith('.ghe.com') ? `https://api.${host}` : `${webUrl}/api/v3`;
}

/** GitHub hosts no MCP server for Enterprise Server, whose tokens must not go to its cloud. */
function githubMcpOf(webUrl: string): string | undefined {
  const { host } = new URL(webUrl);
  if (host === 'github.com') return 'https://api.githubcopilot.com/mcp';
  return host.endsWith('.ghe.com') ? `https://copilot-api.${host}/mcp` : undefined;
}

function searchServiceOf(env: Variables): Settings['search'] {
  const { ADJUTANT_SEARCH_KIND: kind, ADJUTANT_SEARCH_URL: url, ADJUTANT_SEARCH_KEY: key } = env;
  if (!kind) return undefined;
  const needed = kind === 'brave' ? 'ADJUTANT_SEARCH_KEY' : 'ADJUTANT_SEARCH_URL';
  if (!env[needed]) throw new OperatorError(`ADJUTANT_SEARCH_KIND is ${kind}, so ${needed} must be set too`);
  return { kind, url: url ?? 'https://api.search.brave.com', key };
}

const NEEDS: [given: keyof Variables, needed: keyof Variables][] = [
  ['ADJUTANT_MODEL_KEY', 'ADJUTANT_MODEL_URL'],
  ['ADJUTANT_SEARCH_URL', 'ADJUTANT_SEARCH_KIND'],
  ['ADJUTANT_SEARCH_KEY', 'ADJUTANT_SEARCH_KIND'],
  ['ADJUTANT_SLACK_SIGNING_SECRET', 'ADJUTANT_SLACK_BOT_TOKEN'],
  ['ADJUTANT_SLACK_APP_TOKEN', 'ADJUTANT_SLACK_BOT_TOKEN'],
  ['ADJUTANT_GITHUB_APP_ID', 'ADJUTANT_GITHUB_PRIVATE_KEY'],
  ['ADJUTANT_GITHUB_PRIVATE_KEY', 'ADJUTANT_GITHUB_APP_ID'],
];

function parseVariables(environment: Environment): Variables {
  // An empty variable is how shells and compose files say "unset".
  const given = Object.entries(environment).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : []));
  const parsed = variables.safeParse(Object.fromEntries(given));
  if (!parsed.success) {
    // Values are left out, since a URL may hold a password.
    const problems = new Map(parsed.error.issues.map(({ path, message }) => [String(path[0]), message]));
    throw new OperatorError([...problems].map((problem) => problem.join(' ')).join('; '));
  }
  const apiUrl = parsed.data.ADJUTANT_GITHUB_API_URL ?? githubApiOf(parsed.data.ADJUTANT_GITHUB_URL);
  const env = { ...parsed.data, ADJUTANT_GITHUB_API_URL: apiUrl };
  for (const [set, needed] of NEEDS) {
    if (env[set] && !env[needed]) throw new OperatorError(`${set} is set, so ${needed} must be set too`);
  }
  if (env.ADJUTANT_SLACK_BOT_TOKEN && !env.ADJUTANT_SLACK_APP_TOKEN && !env.ADJUTANT_SLACK_SIGNING_SECRET) {
    throw new OperatorError(
      'ADJUTANT_SLACK_BOT_TOKEN is set, so ADJUTANT_SLACK_APP_TOKEN must be set too, or ADJUTANT_SLACK_SIGNING_SECRET for HTTP',
    );
  }
  if (env.ADJUTANT_PORT === env.ADJUTANT_PLAYGROUND_PORT) {
    throw new OperatorError(
      `ADJUTANT_PORT and ADJUTANT_PLAYGROUND_PORT are both ${env.ADJUTANT_PORT}; they must differ`,
    );
  }
  return env;
}
