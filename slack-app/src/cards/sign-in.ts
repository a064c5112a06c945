import type { Button, KnownBlock } from '@slack/types';
import type { Account, SignInCode, SignInFailure } from '#contracts';
import { button, buttons, context, header, section, type Card } from './blocks.js';
import { escaped } from './text.js';

export const SIGN_IN = 'account.sign-in';
export const DISCONNECT = 'account.disconnect';

const TITLE = 'Sign in with GitHub';
const AGAIN = 'Sign in again';
const WHY =
  'Signing in tells me who you are and lets me use your Copilot seat. It gives me no access to your repositories.';

const FAILURES: Record<SignInFailure, [headline: string, advice: string]> = {
  expired: ['That code has expired', 'Messages that you sent in the last day are still kept.'],
  denied: ['Sign-in was denied on GitHub', 'I start on your messages only once you sign in.'],
  cancelled: ['Sign-in was cancelled', 'You disconnected before you entered the code.'],
  'account-taken': [
    'Someone else is signed in with that GitHub account',
    'Use another account, or have them press Disconnect in my Home tab. If that was you, you can also revoke the sign-in app in GitHub, under Settings, Applications.',
  ],
  unreachable: ['GitHub did not complete the sign-in', 'It may be down. Try again in a moment.'],
  'not-set-up': [
    'Sign-in is not set up',
    'Whoever runs Adjutant must run `adjutant setup`, or set `ADJUTANT_GITHUB_SIGN_IN_CLIENT_ID`.',
  ],
  'wrong-client-id': [
    'GitHub does not know the sign-in app',
    "Whoever runs Adjutant must set `ADJUTANT_GITHUB_SIGN_IN_CLIENT_ID` to the Client ID on the app's settings page in GitHub.",
  ],
  'device-flow-off': [
    'The sign-in app has its device flow turned off',
    "Whoever runs Adjutant must tick *Enable Device Flow* on the app's settings page in GitHub, and save.",
  ],
};

const card = (text: string, ...blocks: KnownBlock[]): Card => [{ text, blocks }];

const signInButton = (label: string, cardId?: string): Button =>
  button(label, SIGN_IN, { style: 'primary', ...(cardId && { value: cardId }) });

function codeBlocks({ userCode, url, expiresAt }: SignInCode): KnownBlock[] {
  const until = `<!date^${Math.floor(Date.parse(expiresAt) / 1000)}^{time}|${expiresAt.slice(11, 16)} UTC>`;
  return [
    section(`Open GitHub and enter this code: \`${escaped(userCode, 100)}\``),
    buttons(button('Open GitHub', 'account.open-github', { url, style: 'primary' })),
    context(`It works until ${until}. Never enter a code that someone else gave you.`),
  ];
}

const planLine = (plan?: string): string =>
  `Copilot plan: ${plan ? escaped(plan.replaceAll('_', ' '), 200) : 'not known'}`;
const signedInAs = (login: string): string => `Signed in as ${escaped(login, 200)}`;

export const codeCard = (code: SignInCode): Card => card(TITLE, section(`*${TITLE}*\n${WHY}`), ...codeBlocks(code));

export const signedInCard = ({ login, plan }: { login: string; plan?: string }): Card =>
  card(signedInAs(login), section(`:white_check_mark: *${signedInAs(login)}* on GitHub`), context(planLine(plan)));

export function failedCard(reason: SignInFailure, cardId: string): Card {
  const [headline, advice] = FAILURES[reason];
  return card(headline, section(`*${headline}*\n${advice}`), buttons(signInButton('Get a new code', cardId)));
}

export const signInAgainCard = (cardId: string): Card =>
  card(
    `${AGAIN} with GitHub`,
    section('*I have no GitHub sign-in for you that still works*\nIt may have expired or been revoked.'),
    buttons(signInButton(AGAIN, cardId)),
  );

const disconnectButton = button('Disconnect', DISCONNECT, {
  style: 'danger',
  confirm: {
    title: { type: 'plain_text', text: 'Disconnect GitHub?' },
    text: {
      type: 'plain_text',
      text: 'I delete your GitHub tokens, and take no new work from you until you sign in again. Your bots and workspaces stay.',
    },
    confirm: { type: 'plain_text', text: 'Disconnect' },
    deny: { type: 'plain_text', text: 'Cancel' },
    style: 'danger',
  },
});

export function accountBlocks({ login, plan, code }: Account): KnownBlock[] {
  const standing = login ? `*${signedInAs(login)}*\n${planLine(plan)}` : `*You are not signed in*\n${WHY}`;
  const choices = login ? [button(AGAIN, SIGN_IN), disconnectButton] : [signInButton(TITLE)];
  return [header('Your GitHub account'), section(standing), ...(code ? codeBlocks(code) : [buttons(...choices)])];
}
