import { createPrivateKey } from 'node:crypto';
import { z } from 'zod';
import { messageOf, type Environment, type Settings } from '#platform';
import { parseOptions } from '../setup/options.js';
import { check, failed, passed, refused, skipped, type Finding, type Outcome } from './finding.js';
import {
  impatientOctokit,
  listInstallations,
  readApp,
  settingsPageOf,
  statusOf,
  type AppDetails,
  type GitHubSettings,
  type Installation,
} from './github-app.js';
import { checkDelivery } from './github-delivery.js';
import { asOnGitHub, lacking, permissionsFor, REPO_PERMISSIONS, type Extras } from './permissions.js';

const KEY_FIX =
  "Set ADJUTANT_GITHUB_APP_ID and ADJUTANT_GITHUB_PRIVATE_KEY to the app's id and the text of its .pem file, " +
  'or register a new app with `adjutant setup --redo repo-app`.';

const reach = (url: string): string => `Check that this machine reaches ${url}, and try again.`;

function isPrivateKey(pem: string): boolean {
  try {
    return createPrivateKey(pem.replaceAll('\\n', '\n')).asymmetricKeyType === 'rsa';
  } catch {
    return false;
  }
}

/** What only a flag or a later release asks for does not keep Adjutant from starting. */
export function judgePermissions(app: AppDetails, extras: Extras, url: string): Outcome {
  const essential = lacking(app.permissions, REPO_PERMISSIONS);
  const missing = essential.length ? essential : lacking(app.permissions, permissionsFor(extras));
  if (!missing.length) return passed(Object.keys(app.permissions).sort().join(', '));
  const detail = `the repo app lacks ${missing.map(asOnGitHub).join(', ')}`;
  const fix = `Grant what is missing at ${settingsPageOf(url, app)}/permissions, then accept the change on each installation.`;
  if (essential.length) return refused(detail, fix);
  const flags = [
    ...(missing.includes('workflows (write)') ? ['--no-workflows'] : []),
    ...(missing.includes('copilot_requests (write)') ? ['--no-org-billed-copilot'] : []),
  ];
  return failed(detail, flags.length ? `${fix} To do without, run \`adjutant setup ${flags.join(' ')}\`.` : fix);
}

/** Installations belong to their accounts' owners, so none of this keeps Adjutant from starting. */
export function judgeInstallations(app: AppDetails, installations: Installation[], extras: Extras = {}): Outcome {
  if (!installations.length) {
    const fix = `Install it on the repos that agents may work on, at ${app.html_url}/installations/new`;
    return failed('the repo app is not installed', fix);
  }
  for (const { account, html_url, permissions, suspended_at, repository_selection } of installations) {
    const where = `the installation on ${account?.login ?? 'an enterprise'}`;
    const missing = lacking(permissions, app.permissions);
    if (suspended_at) return failed(`${where} is suspended`, `Unsuspend it at ${html_url}`);
    if (missing.length) return failed(`${where} lacks ${missing.join(', ')}`, `Accept the request at ${html_url}`);
    if (permissions.copilot_requests && extras.orgBilledCopilot !== false && repository_selection !== 'all') {
      return failed(
        `${where} covers only some repos, so Copilot cannot bill it`,
        `Choose All repositories at ${html_url} or, to do without, run \`adjutant setup --no-org-billed-copilot\`.`,
      );
    }
  }
  return passed(`installed on ${installations.map(({ account }) => account?.login ?? 'an enterprise').join(', ')}`);
}

export async function checkRepoApp(
  github: GitHubSettings,
  extras: Extras,
): Promise<[key: Finding, permissions: Finding, installation: Finding]> {
  const fix = reach(github.apiUrl);
  let app: AppDetails | undefined;
  const key = await check('GitHub key', fix, async () => {
    if (!isPrivateKey(github.privateKey)) return refused('it is not an RSA private key in PEM form', KEY_FIX);
    try {
      app = await readApp(github);
      return passed(`the repo app is ${app.slug}`);
    } catch (error) {
      if (![401, 404].includes(statusOf(error) ?? 0)) throw error;
      return refused(`${github.apiUrl} refuses it for app ${github.appId} (${messageOf(error)})`, KEY_FIX);
    }
  });
  const withApp = (name: string, look: (app: AppDetails) => Promise<Outcome>): Promise<Finding> =>
    check(name, fix, async () => (app ? look(app) : skipped('the key did not pass')));
  return [
    key,
    await withApp('GitHub permissions', async (known) => judgePermissions(known, extras, github.url)),
    await withApp('GitHub installation', async (known) =>
      judgeInstallations(known, await listInstallations(github), extras),
    ),
  ];
}

const DeviceAnswer = z.union([z.object({ user_code: z.string() }), z.object({ error: z.string() })]);
const Rejection = z.object({
  status: z.union([z.literal(400), z.literal(404)]),
  response: z.object({ data: DeviceAnswer }),
});

/** Asks for a code that nobody sees, and that expires by itself. */
export function checkDeviceFlow({ signIn, addresses }: Settings, settingsPage?: string): Promise<Finding> {
  return check('GitHub device flow', reach(addresses.github), async () => {
    if (!signIn) {
      const fix = 'Run `adjutant setup`, or set ADJUTANT_GITHUB_SIGN_IN_CLIENT_ID.';
      return failed('there is no sign-in app, so nobody can sign in', fix);
    }
    const answer = await new (impatientOctokit(signIn.url))()
      .request('POST /login/device/code', { client_id: signIn.clientId, headers: { accept: 'application/json' } })
      .then(
        ({ data }) => DeviceAnswer.parse(data),
        (error: unknown) => Rejection.safeParse(error).data?.response.data ?? Promise.reject(error),
      );
    if ('user_code' in answer) return passed('people can sign in');
    if (answer.error === 'device_flow_disabled') {
      const page = settingsPage ? `at ${settingsPage}` : `in the sign-in app's settings on ${signIn.url}`;
      return failed('it is off, so nobody can sign in', `Tick Enable Device Flow and save, ${page}`);
    }
    return failed(
      `GitHub refuses the client id ${signIn.clientId} (${answer.error})`,
      'Correct ADJUTANT_GITHUB_SIGN_IN_CLIENT_ID, or run `adjutant setup --redo sign-in-app`.',
    );
  });
}

/** Takes the notes that setup left, so that it asks for what setup does. */
export async function checkGitHub(settings: Settings, { flags, signInPage }: Environment): Promise<Finding[]> {
  const { github } = settings;
  const checkApp = async (app: GitHubSettings): Promise<Finding[]> => {
    const findings = await checkRepoApp(app, parseOptions({}, flags));
    const delivery = await check('GitHub delivery', reach(app.apiUrl), async () =>
      findings[0].status === 'passed' ? checkDelivery(app) : skipped('the key did not pass'),
    );
    return [...findings, delivery];
  };
  return (await Promise.all([github ? checkApp(github) : [], checkDeviceFlow(settings, signInPage)])).flat();
}
