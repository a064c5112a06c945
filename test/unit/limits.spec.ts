import { readFileSync } from 'node:fs';
import { runInNewContext } from 'node:vm';
import { expect, test } from '@jest/globals';
import { MAX_NESTING } from '#contracts';
import { RATES, Settings } from '#platform';

const read = (path: string) => readFileSync(new URL(`../../${path}`, import.meta.url), 'utf8');
const page = read('docs/limits.md').replace(/\s+/g, ' ');

/** The first figure in the cell after the one that begins with these words. */
function stated(row: string) {
  const [, digits, unit] = new RegExp(`\\| ${row}[^|]*\\| ([\\d,]+) (.iB)?`).exec(page)!;
  return Number(digits.replaceAll(',', '')) * ({ KiB: 2 ** 10, MiB: 2 ** 20 }[unit] ?? 1);
}

test.each(Object.values(RATES))('the page states the rate of %i %s', (limit, what) =>
  expect(page).toContain(`| ${limit.toLocaleString('en')} | ${what} |`),
);

test('the page states the nesting and the reserve', () => {
  expect(page).toContain(`nested ${MAX_NESTING} levels deep`);
  expect(page).toContain(`free, ${new Settings({}).reserveMebibytes} by default`);
});

// Read from the source, so that no limit is exported for this alone.
test.each([
  ['A Slack message', 'slack-app/src/inbox/objection.ts', 'MAX_BYTES ='],
  ['A file in Slack', 'libs/contracts/src/files.ts', 'MAX_FILE_BYTES ='],
  ['A Slack request', 'services/web/src/signed-request.ts', 'MAX_BYTES ='],
  ['A GitHub webhook', 'services/web/src/webhooks.ts', 'MAX_BYTES ='],
  ["A link's token", 'services/web/src/pages/routes.ts', 'limit:'],
  ["A step of a connector's sign-in", 'services/web/src/connectors/sign-in-routes.ts', 'limit:'],
  ["A message on a page's socket", 'services/web/src/pages/sockets.ts', 'MAX_MESSAGE_BYTES ='],
  ['A tool call', 'services/gateway/src/door/door.ts', 'MAX_CALL_BYTES ='],
  ['A model call', 'services/gateway/src/door/model/model-proxy.ts', 'MAX_REQUEST_BYTES ='],
  ['A git fetch', 'services/gateway/src/git/serve-fetch.ts', 'MAX_REQUEST_BYTES ='],
  ["A worker's message", 'services/gateway/src/door/workers/workers.ts', 'MAX_MESSAGE_BYTES ='],
  ['A frame', 'services/gateway/src/screen/screens.ts', 'MAX_FRAME_BYTES ='],
  ["A turn's transcript", 'services/gateway/src/door/workers/reports.ts', 'MAX_TRANSCRIPT_BYTES ='],
  ["A connector's answer", 'services/connectors/src/mcp/session.ts', 'MAX_ANSWER_BYTES ='],
  ['A project file', 'libs/contracts/src/config-keys.ts', 'MAX_CONFIG_BYTES ='],
  ['A YAML file', 'libs/platform/src/yaml.ts', 'MAX_BYTES ='],
  ['A plan, as JSON', 'libs/contracts/src/plan-document.ts', 'MAX_PLAN_BYTES ='],
  ['Messages that wait', 'services/agents/src/lane/lane.ts', 'MAX_WAITING ='],
  ['Messages kept', 'slack-app/src/inbox/lobby.ts', 'MOST_KEPT ='],
  ['Mentions by one account', 'services/github/src/issue/issue.ts', 'MENTIONS_A_DAY ='],
  ['Model calls of one turn', 'services/gateway/src/door/model/gate.ts', 'MAX_CALLS_AT_ONCE ='],
  ['Page sockets', 'services/web/src/pages/sockets.ts', 'MAX_SOCKETS_EACH ='],
])('the page has the limit of the code for: %s', (row, file, name) => {
  const [, figure] = new RegExp(`\\b${name} ([\\d_ *]+)`).exec(read(file))!;
  expect(stated(row)).toBe(runInNewContext(figure));
});
