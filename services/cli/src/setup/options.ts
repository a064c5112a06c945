import { z } from 'zod';
import { OperatorError } from '#platform';
import { unquoted } from './pasted.js';

export const REDOABLE = ['slack', 'repo-app', 'sign-in-app'] as const;

const pasted = (pattern: RegExp, error: string): z.ZodType<string, string> =>
  z.string().transform(unquoted).pipe(z.string().regex(pattern, { error }));

const SetupOptions = z.object({
  workflows: z.boolean().optional(),
  orgBilledCopilot: z.boolean().optional(),
  org: pasted(/^[a-z\d][\w-]{0,38}$/i, "--org must be an organisation's login, such as acme").optional(),
  oauthClientId: pasted(/^[\w.]+$/, "--oauth-client-id must be an OAuth App's client id").optional(),
  githubHost: z.string().transform(unquoted).optional(),
  publicUrl: z
    .url({ protocol: /^https?$/, error: '--public-url must be a URL like https://adjutant.example.com' })
    .transform((url) => url.replace(/\/+$/, ''))
    .optional(),
  redo: z.enum(REDOABLE, { error: `--redo must be one of ${REDOABLE.join(', ')}` }).optional(),
});
export type SetupOptions = z.infer<typeof SetupOptions>;

/** Flags given to an earlier run still hold, so that a bare `adjutant setup` finishes what that one began. */
export function parseOptions(given: object, remembered = '{}'): SetupOptions {
  const flags = { ...JSON.parse(remembered), ...given };
  // `--no-org` arrives as false.
  if (flags.org === false) delete flags.org;
  const parsed = SetupOptions.safeParse(flags);
  if (!parsed.success) throw new OperatorError(parsed.error.issues.map(({ message }) => message).join('; '));
  if (parsed.data.orgBilledCopilot && !parsed.data.org) {
    const wayBack =
      'orgBilledCopilot' in given ? '' : '; it is from an earlier run, and --no-org-billed-copilot takes it back';
    throw new OperatorError(`--org-billed-copilot needs --org, to name the organisation that pays${wayBack}`);
  }
  return parsed.data;
}

export const toRemember = ({ workflows, orgBilledCopilot, org, oauthClientId, publicUrl }: SetupOptions): string =>
  JSON.stringify({ workflows, orgBilledCopilot, org, oauthClientId, publicUrl });
