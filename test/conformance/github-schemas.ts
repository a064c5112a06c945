import { execFile } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { cachedJson } from './cache.js';
import { problemsOf } from './problems.js';

const run = promisify(execFile);

/** These packages unpack to over 400 MB, so they are no dependencies. One file of each is fetched, once. */
const description = (name: string, version: string) =>
  cachedJson(`${name}-${version}`, async () => {
    const cwd = await mkdtemp(join(tmpdir(), 'openapi-'));
    try {
      // Run from the checkout, so that the project's npm configuration counts.
      const pack = ['pack', `@octokit/${name}@${version}`, '--json', '--prefer-offline', '--pack-destination', cwd];
      const [{ filename }] = JSON.parse((await run('npm', pack)).stdout);
      const extract = ['-xzOf', filename, 'package/generated/api.github.com.json'];
      return (await run('tar', extract, { cwd, maxBuffer: 2 ** 26 })).stdout;
    } finally {
      await rm(cwd, { recursive: true, force: true });
    }
  });

/** OpenAPI 3.0 says `nullable` where JSON Schema lists null among the choices. */
function withoutNullable(node) {
  if (Array.isArray(node)) return node.map(withoutNullable);
  if (!node || typeof node !== 'object') return node;
  const { nullable, ...rest } = node;
  const schema = Object.fromEntries(Object.entries(rest).map(([key, value]) => [key, withoutNullable(value)]));
  return nullable === true ? { anyOf: [{ type: 'null' }, schema] } : schema;
}

/** Where the description asks for what GitHub itself does not send. */
function correct({ rest, webhooks }) {
  // An account is a user or an enterprise, never both.
  const { account } = rest.components.schemas.installation.properties;
  Object.assign(account, { anyOf: account.allOf, allOf: [{}] });
  // Null once a push has changed the line, as the webhook's schema has it.
  const onLine = rest.components.schemas['pull-request-review-comment'].properties;
  for (const name of ['line', 'position']) onLine[name].nullable = true;
  // Null on a comment that no app made, as the schema of a created comment has it.
  const comment = webhooks.components.schemas.webhooks_issue_comment.properties;
  comment.performed_via_github_app = { anyOf: [{ type: 'null' }, comment.performed_via_github_app] };
}

export async function loadGitHubSchemas() {
  const [rest, webhooks] = await Promise.all([
    description('openapi', '24.0.0'),
    description('openapi-webhooks', '12.1.0'),
  ]);
  correct({ rest, webhooks });
  const ajv = new Ajv2020({ strict: false, allErrors: true, validateSchema: false, inlineRefs: false, logger: false });
  addFormats(ajv);
  ajv.addSchema({ components: { schemas: withoutNullable(rest.components.schemas) } }, 'rest');
  ajv.addSchema({ components: { schemas: webhooks.components.schemas } }, 'webhooks');

  const compile = (schema, root: string) =>
    ajv.compile(JSON.parse(JSON.stringify(schema).replaceAll('"#/components/', `"${root}#/components/`)));

  function operationOf(route: string) {
    const [method, path] = route.split(' ');
    return rest.paths[path]?.[method.toLowerCase()];
  }

  return {
    /** Whether GitHub describes a route, whatever it calls the parameters. */
    describes: (method: string, path: string) =>
      Object.keys(rest.paths).some(
        (known) => known.replace(/\{\w+\}/g, '*') === path.replace(/:\w+/g, '*') && operationOf(`${method} ${known}`),
      ),

    /** What is wrong with a reply to a route such as `GET /repos/{owner}/{repo}`. */
    problemsInReply(route: string, status: number, body: unknown) {
      const listed = operationOf(route)?.responses[status];
      if (!listed) return [`GitHub does not answer ${route} with ${status}`];
      const response = listed.$ref ? rest.components.responses[listed.$ref.split('/').at(-1)] : listed;
      const schema = response.content?.['application/json']?.schema;
      if (!schema) return body === undefined ? [] : [`GitHub's ${status} has no body`];
      return problemsOf(compile(withoutNullable(schema), 'rest'), body);
    },

    problemsInWebhook(event: string, payload: { action?: string }) {
      const webhook = webhooks.webhooks[[event, payload.action].filter(Boolean).join('-').replaceAll('_', '-')];
      if (!webhook) return [`GitHub sends no ${event} ${payload.action}`];
      return problemsOf(compile(webhook.post.requestBody.content['application/json'].schema, 'webhooks'), payload);
    },
  };
}
