import type { KnownBlock, ModalView } from '@slack/types';
import { tokensIn, usageLine, type Periods, type Usage, type UsageReport, type WorkspaceUsage } from '#contracts';
import { button, buttons, context, header, section } from './blocks.js';
import { LIMITS } from './limits.js';
import { chunks, escaped, mention, oneLine } from './text.js';
import { plain } from './workspaces.js';

export const USAGE_ACTIONS = {
  setCaps: 'usage.set-caps',
  raise: 'usage.raise',
  chooseRaise: 'usage.choose-raise',
  show: 'usage.show',
  showPrevious: 'usage.show-previous',
} as const;

const HOME_WORKSPACES = 4;
const HOME_LINES = 10;
const MODAL_SECTIONS = 45;

export const exact = (count: number): string => count.toLocaleString('en-US');

const roughly = ({ estimatedCalls }: Usage): string => (estimatedCalls ? 'about ' : '');
const amountOf = (usage: Usage): string => `${roughly(usage)}${exact(tokensIn(usage))}`;

const periodsLine = ({ today, month }: Periods): string => `${amountOf(today)} today, ${amountOf(month)} in 30 days`;
const raise = (raisedTo?: number): string => (raisedTo ? ` (raised to ${exact(raisedTo)} for today)` : '');

const mostFirst = <T extends Periods>(rows: T[]): T[] =>
  rows.toSorted((a, b) => tokensIn(b.today) - tokensIn(a.today) || tokensIn(b.month) - tokensIn(a.month));

const projectLines = ({ projects }: WorkspaceUsage): string[] =>
  mostFirst(projects).map((project) => `Project ${escaped(project.name, 100)}: ${periodsLine(project)}`);

const memberLines = ({ members }: WorkspaceUsage): string[] =>
  mostFirst(members).map((member) => `${mention(member.personId)}: ${periodsLine(member)}${raise(member.raisedTo)}`);

function routineBlocks(routines: UsageReport['routines'] = []): KnownBlock[] {
  const lines = mostFirst(routines).map(({ name, ...periods }) => {
    const what = name === undefined ? 'Deleted routines and ended checks' : `Routine ${escaped(oneLine(name), 100)}`;
    return `${what}: ${periodsLine(periods)}`;
  });
  const more = lines.length > HOME_LINES ? [`and ${lines.length - HOME_LINES} more that used less`] : [];
  return lines.length ? [context([...lines.slice(0, HOME_LINES), ...more].join('\n'))] : [];
}

function summaryOf({ id, name, owner, caps, raisedTo, total }: WorkspaceUsage, user: string): KnownBlock {
  const limits = [
    caps.workspace && `${exact(caps.workspace)} for the workspace${raise(raisedTo)}`,
    caps.member && `${exact(caps.member)} for each member`,
  ].filter(Boolean);
  const capsLine = limits.length ? `Daily caps: ${limits.join(', ')}` : 'No daily caps';
  const summary = section(`*${escaped(oneLine(name), 400)}*: ${periodsLine(total)}\n${capsLine}`);
  const accessory = button('Set caps', USAGE_ACTIONS.setCaps, { value: id });
  return owner === user ? ({ ...summary, accessory } as KnownBlock) : summary;
}

export function usageBlocks(user: string, { own, routines, workspaces }: UsageReport, timeZone: string): KnownBlock[] {
  const lists = (workspace: WorkspaceUsage): string[][] =>
    [projectLines(workspace), memberLines(workspace)].filter((lines) => lines.length);
  const leavesOut =
    workspaces.length > HOME_WORKSPACES || workspaces.flatMap(lists).some((lines) => lines.length > HOME_LINES);
  return [
    header('Usage'),
    section(`*You, today:* ${usageLine(own.today)}\n*Last 30 days:* ${usageLine(own.month)}`),
    ...routineBlocks(routines),
    ...workspaces
      .slice(0, HOME_WORKSPACES)
      .flatMap((workspace) => [
        summaryOf(workspace, user),
        ...lists(workspace).map((lines) => context(lines.slice(0, HOME_LINES).join('\n'))),
      ]),
    ...(leavesOut ? [buttons(button('All usage', USAGE_ACTIONS.show, { value: '0' }))] : []),
    context(
      `Figures are tokens, input and output together. A day ends at midnight, ${timeZone}. A member's figure includes their own bot, and a workspace's does not.`,
    ),
  ];
}

/** One workspace to a page, with nothing left out. */
export function usageModal(user: string, workspaces: WorkspaceUsage[], wanted: number): ModalView {
  const page = Math.min(wanted, workspaces.length - 1);
  const workspace = workspaces[page];
  const listed = (lines: string[]): KnownBlock[] =>
    chunks(lines.join('\n'), LIMITS.section).slice(0, MODAL_SECTIONS).map(section);
  const turning = [
    ...(page > 0 ? [button('Previous', USAGE_ACTIONS.showPrevious, { value: String(page - 1) })] : []),
    ...(page < workspaces.length - 1 ? [button('Next', USAGE_ACTIONS.show, { value: String(page + 1) })] : []),
  ];
  const blocks = workspace
    ? [summaryOf(workspace, user), ...listed(projectLines(workspace)), ...listed(memberLines(workspace))]
    : [context('You are not in any workspace.')];
  const pager = turning.length ? [buttons(...turning)] : [];
  return { type: 'modal', title: plain('Usage'), close: plain('Close'), blocks: [...blocks, ...pager] };
}
