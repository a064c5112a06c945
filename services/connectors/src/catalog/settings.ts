import { Refusal, wrongField, type ConnectorSettings } from '#contracts';

const MOST_TOOLS = 200;
/** What a field of a form holds. */
const MOST_TEXT = 3000;

const LOCAL_HOST =
  /^([^.:]+|.+\.(localhost|local|internal|svc|lan)|(127|10|192\.168|172\.(1[6-9]|2\d|3[01]))(\.\d+){2,3}|\[(::1|f[cd][\da-f]{2}:.*)\])$/;
const NAMES_A_SECRET = /token|key|secret|passw|credential|^(auth|authorization|sig|signature|code)$/i;
/** Those that HTTP or the protocol sets. */
const TAKEN_HEADER =
  /^(host|accept(-.*)?|connection|content-.*|transfer-encoding|te|upgrade|expect|keep-alive|last-event-id|(mcp|proxy)-.*)$/i;

function refuse(field: Parameters<typeof wrongField>[0], problem: string): never {
  throw new Refusal(wrongField(field), problem);
}

export function checkedName(typed: string): string {
  const name = typed.trim().toLowerCase();
  if (/^[a-z\d][\w.-]{0,39}$/.test(name)) return name;
  refuse('name', 'Use up to 40 letters, digits, dots, dashes or underscores, beginning with a letter or digit.');
}

/** An address is stored in the log for good, so it must hold no secret. No refusal repeats it. */
function checkedUrl({ url: typed, auth }: ConnectorSettings): string {
  const url = URL.canParse(typed.trim()) && !/\s/.test(typed.trim()) ? new URL(typed.trim()) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    refuse('url', "Give the server's Streamable HTTP address, such as https://mcp.example.org/mcp.");
  }
  if (url.username || url.password || [...url.searchParams.keys()].some((key) => NAMES_A_SECRET.test(key))) {
    refuse('url', 'The address seems to hold a secret. Leave that out, and use a workspace secret or personal tokens.');
  }
  if (url.protocol === 'http:' && auth !== 'none' && !LOCAL_HOST.test(url.hostname)) {
    refuse('url', 'Use https, or credentials would cross the network unencrypted.');
  }
  url.hash = '';
  return url.href.length <= 1000 ? url.href : refuse('url', 'The address must be at most 1000 characters long.');
}

function checkedHeader(typed: string | undefined): string | undefined {
  const header = typed?.trim();
  if (!header) return undefined;
  if (!/^[A-Za-z][\w-]{0,99}$/.test(header)) refuse('header', "Give only the header's name, such as X-API-Key.");
  return TAKEN_HEADER.test(header) ? refuse('header', `${header} cannot carry a credential.`) : header;
}

function checkedClientId(typed: string | undefined): string | undefined {
  const id = typed?.trim();
  if (!id) return undefined;
  return /^[!-~]{1,300}$/.test(id) ? id : refuse('clientId', 'A client id is one word of up to 300 plain characters.');
}

function checkedWords(field: 'scopes' | 'allowedTools', words: string[], shape: RegExp, problem: string): string[] {
  const distinct = [...new Set(words)];
  if (!distinct.every((word) => shape.test(word))) refuse(field, problem);
  if (distinct.length > MOST_TOOLS || distinct.join(' ').length > MOST_TEXT) {
    refuse(field, `List at most ${MOST_TOOLS}, in at most ${MOST_TEXT} characters.`);
  }
  return distinct;
}

const checkedScopes = (scopes: string[]): string[] =>
  checkedWords('scopes', scopes, /^[!#-[\]-~]+$/, 'A scope is one word of plain characters, with no quotes.');

const checkedTools = (tools: string[]): string[] =>
  checkedWords(
    'allowedTools',
    tools,
    /^[^\s,*"\p{C}]{1,200}$/u,
    "Give each tool's exact name, with no quotes or wildcards. Test lists the names.",
  );

/** The settings as they are stored, without what their kind of auth has no use for. */
export function checkedSettings(settings: ConnectorSettings): ConnectorSettings {
  const { title, auth, header, clientId, scopes, allowedTools, approvalWaived } = settings;
  const isOAuth = auth === 'oauth';
  return {
    title,
    url: checkedUrl(settings),
    auth,
    header: auth === 'workspace' || auth === 'token' ? checkedHeader(header) : undefined,
    clientId: isOAuth ? checkedClientId(clientId) : undefined,
    scopes: isOAuth && scopes?.length ? checkedScopes(scopes) : undefined,
    allowedTools: allowedTools && checkedTools(allowedTools),
    approvalWaived,
  };
}
