import { ListProjects, MAX_HITS, ReadHit, ReadTaskHit, Search, SearchTasks, type Hit } from '#contracts';
import { handler, searchRows, type Context } from '#eventing';
import { MemoryRows, PassageRow } from './passage.rows.js';

const TITLES = { message: 'Your message', reply: 'A reply to you' };
// What is read of a conversation must fit in one NATS message.
const MAX_READ_BYTES = 400_000;
const MAX_PASSAGES = 500;

const projectsOf = async (personId: string, { send }: Context): Promise<string[]> =>
  (await send(new ListProjects({ personId }))).map(({ id }) => id);

async function searchPassages({ kind, exceptTurn, ...asked }: Search['data'], context: Context): Promise<Hit[]> {
  const [projects, rows] = await Promise.all([projectsOf(asked.personId, context), context.get(MemoryRows).current()]);
  const kinds = [...(kind === 'conversation' ? [] : ['note']), ...(kind === 'note' ? [] : ['message', 'reply'])];
  const matches = await searchRows(rows, PassageRow, {
    ...asked,
    where: [
      'kind = ANY(:kinds) AND id <> :except AND (NOT "inProject" OR keeper = ANY(:projects))',
      { kinds, projects, except: `message-${exceptTurn ?? ''}` },
    ],
    oneEach: 'wholeId',
  });
  return matches.map(({ row: { kind, wholeId: id, title, keeper, thread }, ...match }) =>
    kind === 'note'
      ? { ...match, kind, id, title, botId: keeper }
      : { ...match, kind: 'conversation', id, title: TITLES[kind], thread: thread ?? undefined },
  );
}

const passageText = ({ kind, title, body, at }: PassageRow): string =>
  `## ${kind === 'note' ? title : kind === 'message' ? 'Your owner' : 'The reply'}, ${at.toISOString()}\n${body}`;

async function readPassages(personId: string, wholeId: string, context: Context): Promise<string | undefined> {
  const [projects, rows] = await Promise.all([projectsOf(personId, context), context.get(MemoryRows).current()]);
  const where = { personId, wholeId };
  const latest = await rows.find(PassageRow, { where, order: { sequence: 'DESC' }, take: MAX_PASSAGES + 1 });
  const texts = latest.filter(({ inProject, keeper }) => !inProject || projects.includes(keeper)).map(passageText);
  let bytes = 0;
  const fit = texts.filter(
    (text, index) => (bytes += Buffer.byteLength(JSON.stringify(text))) <= MAX_READ_BYTES || !index,
  );
  const kept = fit.slice(0, MAX_PASSAGES);
  if (kept.length < texts.length) kept.push('(Earlier messages are left out.)');
  return kept.reverse().join('\n\n') || undefined;
}

export const searchQueries = [
  handler(Search, async ({ data }, context) => {
    const { kind, personId, words } = data;
    const [passages, tasks] = await Promise.all([
      kind === 'task' ? [] : searchPassages(data, context),
      kind && kind !== 'task' ? [] : context.send(new SearchTasks({ personId, words })),
    ]);
    const hits = [...passages, ...tasks].sort((a, b) => b.rank - a.rank || b.at.localeCompare(a.at));
    const complete = hits.filter((hit) => hit.complete);
    return (complete.length ? complete : hits).slice(0, MAX_HITS);
  }),

  handler(ReadHit, ({ data: { kind, personId, id } }, context) =>
    kind === 'task' ? context.send(new ReadTaskHit({ personId, id })) : readPassages(personId, id, context),
  ),
];
