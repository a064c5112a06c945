import { Refusal, type ConnectorPreset, type ConnectorSettings } from '#contracts';

type Server = Pick<ConnectorSettings, 'title' | 'url' | 'auth' | 'scopes'> & { name: string };

const DRIVE = ['drive.readonly', 'drive.file'];
const filesOf = (kind: string): string[] => [...DRIVE, `${kind}.readonly`, kind];

const google = (product: string, scopes: string[]): Server => ({
  name: `google-${product.toLowerCase()}`,
  title: `Google ${product}`,
  url: `https://${product.toLowerCase()}mcp.googleapis.com/mcp/v1`,
  auth: 'oauth',
  scopes: scopes.map((scope) => `https://www.googleapis.com/auth/${scope}`),
});

/** GitHub's server registers no OAuth client, so each member gives a token. */
function github(name: string, title: string, path: string, base: string | undefined): Server {
  if (base) return { name, title, url: `${base}${path}/readonly`, auth: 'token' };
  throw new Refusal(
    'no-github-server',
    'GitHub hosts no MCP server for Enterprise Server. Ask whoever runs Adjutant to set ADJUTANT_GITHUB_MCP_URL.',
  );
}

export function serversOf(preset: ConnectorPreset, githubUrl: string | undefined): Server[] {
  switch (preset) {
    case 'github':
      return [github(preset, 'GitHub', '', githubUrl)];
    case 'github-actions':
      return [github(preset, 'GitHub Actions', '/x/actions', githubUrl)];
    case 'jira':
      // Without `tools=all`, most tools are run through one, so a card or an allow-list could not tell them apart.
      return [{ name: preset, title: 'Jira', url: 'https://mcp.atlassian.com/v2/mcp?tools=all', auth: 'oauth' }];
    case 'linear':
      return [{ name: preset, title: 'Linear', url: 'https://mcp.linear.app/mcp', auth: 'oauth' }];
    case 'notion':
      return [{ name: preset, title: 'Notion', url: 'https://mcp.notion.com/mcp', auth: 'oauth' }];
    case 'google-workspace':
      return [
        google('Drive', DRIVE),
        google('Docs', filesOf('documents')),
        google('Sheets', filesOf('spreadsheets')),
        google('Slides', filesOf('presentations')),
        google('Calendar', ['calendar.calendarlist.readonly', 'calendar.events.freebusy', 'calendar.events.readonly']),
      ];
  }
}
