import { isClosed, usageLine, type Approved, type BranchMove, type PullReceipt, type Verification } from '#contracts';

/** GitHub takes 65,536 characters, the marker included. */
export const RECEIPT_LENGTH = 60_000;

const RESULTS: Record<Verification['result'], string> = {
  pass: 'passed',
  issues: 'had issues',
  blocked: 'could not be checked',
};

const when = (at: string): string => `${at.slice(0, 16).replace('T', ' ')} UTC`;
const counted = (count: number, one: string, many = `${one}s`): string => `${count} ${count === 1 ? one : many}`;
/** As code and with no @, so that it notifies nobody. */
const who = (login: string | undefined): string =>
  login ? `\`${login.replace(/[^\w[\]-]/g, '')}\`` : 'a member with no GitHub account';

function approval({ login, at, asDeputy, grantedAt }: Approved): string {
  const by = `${who(login)}${asDeputy ? ' (as a deputy)' : ''}`;
  return grantedAt
    ? `let through on ${when(at)}, under the approval for the whole task that ${by} gave on ${when(grantedAt)}`
    : `approved by ${by} on ${when(at)}`;
}

function moveLine({ head, at, approved, commits, commitCount, rewritesHistory }: BranchMove, inFull: boolean): string {
  if (!approved) return `- ${head}: **pushed from outside Adjutant**, so not approved here. Noticed on ${when(at)}.`;
  const facts = [commitCount > 0 && counted(commitCount, 'commit'), rewritesHistory && '**rewrites history**'];
  const about = facts.some(Boolean) ? ` (${facts.filter(Boolean).join(', ')})` : '';
  const others = inFull ? commits.filter((sha) => sha !== head) : [];
  const unlisted = commitCount > commits.length ? ` and ${commitCount - commits.length} more` : '';
  const list = others.length ? ` With it: ${others.join(', ')}${unlisted}.` : '';
  return `- ${head ?? "The branch's deletion"}${about}: ${approval(approved)}.${list}`;
}

function verificationLine({ sha, result, testsOnly, at, standing }: Verification): string {
  const note = {
    current: '**Current.**',
    stale: '**Stale:** the pull request has changed since.',
    replaced: 'A later verdict replaced it.',
  }[standing];
  return `- ${sha} ${RESULTS[result]}${testsOnly ? ' (tests only)' : ''} on ${when(at)}. ${note}`;
}

function requestLines({ task, asked, handovers, opened, ended, head }: PullReceipt): string[] {
  const place = asked.issue ? ` in #${asked.issue}` : '';
  // A # before the task's number would link to an issue.
  const what = task ? `This is task ${task.number}.` : 'Their bot did the work, with no task.';
  return [
    `- Asked for by ${who(asked.login)}${place} on ${when(asked.at)}. ${what}`,
    ...handovers.map(({ login, at }) => `- Taken over by ${who(login)} on ${when(at)}.`),
    ...(opened ? [`- Opening this pull request was ${approval(opened)}.`] : []),
    ...(ended
      ? [
          `- It was ${ended.state}${ended.login ? ` by ${who(ended.login)}` : ''} at ${head}. Noticed on ${when(ended.at)}.`,
        ]
      : []),
  ];
}

function pushLines({ moves, earlier, declined, task }: PullReceipt, shown: number, inFull: boolean): string[] {
  const left = moves.slice(0, Math.max(0, moves.length - shown));
  const unlisted = earlier.moves + left.length;
  const outside = earlier.outside + left.filter(({ approved }) => !approved).length;
  return [
    ...(unlisted
      ? [
          `- Left out for length: ${counted(unlisted, 'earlier push', 'earlier pushes')}, ${outside} from outside Adjutant.`,
        ]
      : []),
    ...moves.slice(left.length).map((move) => moveLine(move, inFull)),
    ...(declined ? [`- Declined, and not pushed: ${counted(declined, 'push', 'pushes')}.`] : []),
    ...(task ? [] : ['- Nothing watches this branch, so a later push from outside may be missing here.']),
  ];
}

function verifiedLines({ task, head, verifications, override }: PullReceipt, shown: number): string[] {
  if (!task) return ["- Not verified: no verifier checks a bot's own pull request."];
  const unlisted = Math.max(0, verifications.length - shown);
  const isJudged = verifications.some(({ standing }) => standing === 'current');
  const lines = [
    ...(unlisted ? [`- Left out for length: ${counted(unlisted, 'earlier verdict')}.`] : []),
    ...verifications.slice(unlisted).map(verificationLine),
    ...(isJudged ? [] : [`- The head, ${head}, is **not verified**.`]),
  ];
  if (!override) return lines;
  const basis = override.head && `, ${override.passed ? 'with a' : '**without** a'} current pass for ${override.head}`;
  const since = override.stands ? '' : ' The task has been reopened since.';
  return [
    ...lines,
    `- **Marked done by hand** by ${who(override.login)} on ${when(override.at)}${basis ?? ''}.${since}`,
  ];
}

function compose(receipt: PullReceipt, shown: number, inFull: boolean): string {
  const counts = receipt.task ? '' : ', in the turns that asked for these approvals';
  return [
    `### Receipt${receipt.task && isClosed(receipt.task.status) ? `: ${receipt.task.status}` : ''}`,
    requestLines(receipt).join('\n'),
    '**Pushes**',
    pushLines(receipt, shown, inFull).join('\n') || '- None.',
    '**Verification**',
    verifiedLines(receipt, shown).join('\n'),
    `**Usage${counts}:** ${usageLine(receipt.usage)}.`,
    "_Built from Adjutant's event log, by no model, and kept up to date._",
  ].join('\n\n');
}

/** When it is too long, each push is first cut to its head, and then the oldest lines go. */
export function receiptText(receipt: PullReceipt): string {
  let shown = Math.max(receipt.moves.length, receipt.verifications.length);
  let text = compose(receipt, shown, true);
  for (; text.length > RECEIPT_LENGTH && shown > 0; shown = Math.floor(shown * 0.9)) {
    text = compose(receipt, shown, false);
  }
  return text;
}
