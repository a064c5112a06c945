import { h, type ComponentChild } from 'preact';
import type { ShownAmendment, ShownPlan, Words } from '../../plans/messages.js';
import { box } from '../shell/parts.js';
import { Notes } from './notes.js';
import { fileAt, link, listPart, panelHead, part, PROPOSALS, prose, statusOf } from './parts.js';

export function planPanel(plan: ShownPlan): ComponentChild {
  const { heading, standing, goal, nodes, amendments, removed } = plan;
  const tally = [...new Map(nodes.map((node) => [node.status, node])).values()].map(({ status, label }) =>
    statusOf({ status, label: `${label}: ${nodes.filter((node) => node.status === status).length}` }),
  );
  const proposals = amendments.map(({ place, about, reason, isOpen }) =>
    box('article', isOpen ? 'remark open' : 'remark', link(place, about), box('p', 'words', reason)),
  );
  return [
    panelHead(heading.title, '', 'Back to the steps'),
    box('p', 'muted', standing),
    box('p', 'tally', tally),
    goal.length > 0 && part('Goal', prose(goal)),
    proposals.length > 0 && part('Amendments', proposals),
    h(Notes, { plan }),
    listPart(
      'Removed steps',
      removed.map(({ place, title }) => link(place, title)),
    ),
    box('p', '', h('a', { href: fileAt('export', 'json'), download: '' }, 'Download as JSON')),
  ];
}

const aspectsOf = (words: Words): [string, string[]][] => [
  ['Done by', [words.checkpoint ? 'A person, as a checkpoint' : 'An agent']],
  ['Done when', words.acceptance],
  ['Asks', words.fields],
  ['After', words.after.map(({ id, title }) => `${title} (${id})`)],
  ['Needs', words.needs],
  ['Produces', words.produces],
];

/** Only what differs, with what goes struck out. */
function changeOf({ proposal, title, remark, was, now }: ShownAmendment['changes'][number]): ComponentChild {
  const [old, next] = [was, now].map((words) => new Map(words && aspectsOf(words)));
  const rows = [...new Set([...(old?.keys() ?? []), ...(next?.keys() ?? [])])].flatMap((name) => {
    const [before, after] = [old?.get(name) ?? [], next?.get(name) ?? []];
    const lines = [
      ...before.filter((line) => !after.includes(line)).map((line) => box('del', '', line)),
      ...after.filter((line) => !before.includes(line)).map((line) => box('ins', '', line)),
    ];
    return lines.length ? [box('dt', '', name), box('dd', '', lines)] : [];
  });
  const isRetitled = was && now && was.title !== title;
  const goal = [was && box('del', '', prose(was.goal)), now && box('ins', '', prose(now.goal))];
  return part(
    `${PROPOSALS[proposal]}: ${title}`,
    remark && box('p', 'muted', remark),
    box(
      'dl',
      'difference',
      isRetitled && [box('dt', '', 'Title'), box('dd', '', box('del', '', was.title), box('ins', '', title))],
      JSON.stringify(was?.goal) !== JSON.stringify(now?.goal) && [box('dt', '', 'Goal'), box('dd', '', goal)],
      rows,
    ),
  );
}

export const amendmentPanel = ({ about, reason, outcome, changes }: ShownAmendment): ComponentChild => [
  panelHead('Amendment', '', 'Back to the plan'),
  box('p', 'muted', about),
  box('p', 'words', reason),
  box('p', 'callout', outcome),
  changes.map(changeOf),
];
