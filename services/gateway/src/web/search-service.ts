import { z } from 'zod';
import { Refusal } from '#contracts';
import { clip, logger, messageOf, type Settings } from '#platform';
import { jsonIn } from '../door/model/answers.js';

const log = logger('web');

const TIMEOUT_MS = 20_000;
const MAX_RESULTS = 10;

type Service = NonNullable<Settings['search']>;

const Link = z.object({ url: z.string(), title: z.string().nullish() });
const SearxngAnswer = z
  .object({ results: z.array(Link.extend({ url: z.string().nullish(), content: z.string().nullish() })) })
  .transform(({ results }) => results);
// Brave leaves `web` out when it finds nothing.
const BraveAnswer = z
  .object({
    type: z.literal('search'),
    web: z.object({ results: z.array(Link.extend({ description: z.string().nullish() })) }).nullish(),
  })
  .transform(({ web }) => web?.results.map(({ description, ...link }) => ({ ...link, content: description })) ?? []);

function requestFor({ kind, url, key }: Service, q: string): [string, Record<string, string>] {
  if (kind === 'searxng') {
    return [
      `${url}/search?${String(new URLSearchParams({ q, format: 'json' }))}`,
      key ? { authorization: `Bearer ${key}` } : {},
    ];
  }
  const query = new URLSearchParams({ q, count: String(MAX_RESULTS), text_decorations: 'false' });
  return [`${url}/res/v1/web/search?${String(query)}`, { 'x-subscription-token': key ?? '' }];
}

/** Never the service's own words, which may quote the key. */
function explain({ kind }: Service, status: number): string {
  if (status === 429) return 'Too many searches have been made. Try again later.';
  if (status === 403 && kind === 'searxng') return 'Its operator must list json under search.formats in settings.yml.';
  return [401, 403, 422].includes(status) ? 'The operator should check ADJUTANT_SEARCH_KEY.' : '';
}

/** The operator chose this address, so it may be a private one. */
export async function searchService(service: Service, query: string): Promise<string> {
  const [url, headers] = requestFor(service, query);
  const answer = await fetch(url, {
    headers: { ...headers, accept: 'application/json' },
    redirect: 'error',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error: Error) => {
    log.warn(`The search service cannot be reached: ${error.cause ? messageOf(error.cause) : error.name}`);
    throw new Refusal('search-failed', 'The search service cannot be reached.');
  });
  const body = await jsonIn(answer);
  if (!answer.ok) {
    const reason =
      `The search service answered with status ${answer.status}. ${explain(service, answer.status)}`.trim();
    log.warn(reason);
    throw new Refusal('search-failed', reason);
  }
  const results = (service.kind === 'brave' ? BraveAnswer : SearxngAnswer).safeParse(body).data;
  if (!results) throw new Refusal('search-failed', "The search service's answer could not be read.");
  return results
    .flatMap(({ url, title, content }) =>
      url ? [[clip(title ?? url, 200), clip(url, 700), clip(content ?? '', 500)].join('\n')] : [],
    )
    .slice(0, MAX_RESULTS)
    .join('\n\n');
}
