import { flagsOf, shortSha, type Push, type PushFlag, type RefUpdate } from '#contracts';
import { clip } from '#platform';
import { firstLines, span, type Line, type Passage } from './blocks.js';
import { counted, oneLine } from './text.js';

/** For each list that may be cut. The refs never are, and twenty long ones take the rest of a message. */
const ROOM = 1000;

const FLAGS: Record<PushFlag, string> = {
  rewrite: 'rewrites history',
  delete: 'deletes a ref',
  tag: 'changes a tag',
  'default-branch': 'changes the default branch',
  sensitive: 'touches sensitive paths',
};

export const refName = (ref: string): string => oneLine(ref.replace(/^refs\/heads\//, ''));

function refLine({ ref, from, to, rewritesHistory }: RefUpdate): Line {
  if (!to)
    return [
      span(refName(ref), 'code'),
      span('  '),
      span('delete', 'bold'),
      span(from ? `, was ${shortSha(from)}` : ''),
    ];
  const change = from ? `update, ${shortSha(from)} → ${shortSha(to)}` : `new, at ${shortSha(to)}`;
  return [
    span(refName(ref), 'code'),
    span(`  ${change}`),
    ...(rewritesHistory ? [span('  ⚠ rewrites history', 'bold')] : []),
  ];
}

export function pushPassages(push: Push): Passage[] {
  const { refs, commitCount, fileCount, sensitivePaths } = push;
  const path = (name: string): Line[number] => span(oneLine(name), 'code');
  const sensitive = sensitivePaths.map((name) => [path(name)]);
  const commits = push.commits.map(({ sha, subject }) => [
    span(shortSha(sha), 'code'),
    span(`  ${clip(oneLine(subject), 100)}`),
  ]);
  const files = push.files.map((file) => [path(file.path), span(`  +${file.added} −${file.removed}`)]);
  const diffstat = `${counted(fileCount, 'file')} changed, +${push.added} −${push.removed}`;
  const flags = flagsOf(push).map((flag) => FLAGS[flag]);
  const dependencies = (push.dependencyPaths ?? []).map((name) => [path(name)]);
  const earlier = (push.buildsOn ?? []).map((number) => [span(`Pull request #${number}`)]);
  return [
    ...(flags.length ? [{ heading: `⚠ This always asks: it ${flags.join(', ')}` }] : []),
    { heading: counted(refs.length, 'ref'), lines: refs.map(refLine) },
    ...(sensitive.length
      ? [{ heading: '⚠ Sensitive paths', lines: firstLines(sensitive, sensitive.length, ROOM) }]
      : []),
    ...(dependencies.length
      ? [{ heading: 'Dependency changes', lines: firstLines(dependencies, dependencies.length, ROOM / 2) }]
      : []),
    {
      heading: commitCount ? counted(commitCount, 'commit') : 'No new commits',
      lines: firstLines(commits, commitCount, ROOM),
    },
    ...(earlier.length
      ? [
          {
            heading: 'Builds on earlier steps, which are not counted',
            lines: firstLines(earlier, earlier.length, ROOM / 4),
          },
        ]
      : []),
    ...(fileCount ? [{ heading: diffstat, lines: firstLines(files, fileCount, ROOM) }] : []),
  ];
}
