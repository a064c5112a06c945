import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from '@jest/globals';
import { packageRoot } from '#platform';
import { readCatalogue } from './catalogue.js';

let root, own;
beforeEach(() => {
  root = mkdtempSync(join(tmpdir(), 'adjutant-templates-'));
  own = join(root, 'ours');
  cpSync(join(packageRoot(), 'templates/node-postgres'), own, { recursive: true });
});
afterEach(() => rmSync(root, { recursive: true }));

const read = () => readCatalogue({ templatesFolder: root });
const ours = () => read().find(({ name }) => name === 'ours');
const edit = (file, from, to) =>
  writeFileSync(join(own, file), readFileSync(join(own, file), 'utf8').replace(from, to));

test("a team's templates join the shipped ones, or replace them", () => {
  edit('template.yaml', 'Node and PostgreSQL', 'Ours');
  cpSync(own, join(root, 'node-postgres'), { recursive: true });
  expect(read().map(({ name, title }) => [name, title])).toEqual([
    ['java-react-enterprise', 'Java and React enterprise'],
    ['node-postgres', 'Ours'],
    ['ours', 'Ours'],
  ]);
});

test("Compose's other spellings mean the same", () => {
  const before = ours();
  edit('compose.yaml', /^/, '\uFEFFversion: "3.9"\nx-user: &user { user: postgres }\n');
  edit('compose.yaml', '    user: postgres', '    <<: *user');
  edit('compose.yaml', /\{ POSTGRES_USER.*/, '[POSTGRES_USER=app, POSTGRES_PASSWORD=app, POSTGRES_DB=app]');
  edit('compose.yaml', 'depends_on: [postgres]', 'depends_on: { postgres: { condition: service_healthy } }');
  edit('compose.yaml', 'build: api', 'build: { context: api }');
  edit('compose.yaml', '512m', '0.5G');
  edit('compose.yaml', /\n/g, '\r\n');
  expect(ours()).toEqual(before);
});

test('$$ is a dollar', () => {
  edit('compose.yaml', 'PORT: 3000', () => 'PORT: $$HOME');
  expect(ours().parts.at(-1).environment.PORT).toBe('$HOME');
});

const inPostgres = (line) => ['compose.yaml', '    user: postgres', `    ${line}`];

test.each([
  ['template.yaml', 'title:', 'titel:', 'title: is missing; titel: is not a known key'],
  ['template.yaml', /[^]*/, '', 'It must hold title'],
  ['template.yaml', 'title:', 'title: A\ntitle:', 'Keys must be unique'],
  ['template.yaml', 'start: [api]', 'start: [web]', 'stages.2.start: there is no service web'],
  ['template.yaml', 'start: [api]', 'start: [api, seed]', 'stages.2.start: seed is already in a stage'],
  ['template.yaml', 'start: [api]', 'start: [api], run: [api]', 'stages.2: must have either start or run'],
  ['template.yaml', /.*name: API.*/, '', 'services.api: is in no stage'],
  ['template.yaml', 'name: Seed', 'name: Build', 'stages.1.name: there is already a stage Build'],
  ['template.yaml', 'port: 3000', 'port: 5432', 'services.api.port: 5432 is also the port of postgres'],
  ['template.yaml', 'port: 3000', 'port: 80', 'services.api.port: must be a whole number from 1024'],
  ['template.yaml', 'port: 5432', 'replaceable: true', 'services.postgres.replaceable: needs a build'],
  [...inPostgres("ports: ['5432:5432']"), 'services.postgres.ports: is not allowed'],
  [...inPostgres('privileged: true'), 'services.postgres.privileged: is not allowed'],
  [...inPostgres('cap_add: [SYS_ADMIN]'), 'services.postgres.cap_add: is not allowed'],
  [...inPostgres('network_mode: host'), 'services.postgres.network_mode: is not allowed'],
  [...inPostgres('restart: always'), 'services.postgres.restart: is not a known key'],
  [...inPostgres('build: seed'), 'services.postgres: must have either image or build'],
  [...inPostgres('command: postgres -F'), 'services.postgres.command: must be a list'],
  [...inPostgres('depends_on: [api]'), 'services.postgres.depends_on: api must be in an earlier stage'],
  ['compose.yaml', 'data:/var', '/etc:/var', 'services.postgres.volumes.0: must be a named volume'],
  ['compose.yaml', 'data:/var', './data:/var', 'services.postgres.volumes.0: must be a named volume'],
  ['compose.yaml', 'data:/var', 'other:/var', 'services.postgres.volumes: other is not among'],
  ['compose.yaml', /data:\n$/, 'data: { driver_opts: { o: bind } }', 'volumes.data.driver_opts: is not a known key'],
  ['compose.yaml', 'PORT: 3000', 'PORT: ${PORT}', 'services.api.environment.PORT: takes no variable'],
  ['compose.yaml', /\{ POSTGRES_USER.*/, '[HOME]', 'services.postgres.environment.HOME: is missing'],
  ['compose.yaml', /healthcheck:\n.*node.*/, '', 'services.api.healthcheck: is needed'],
  ['compose.yaml', 'build: api', 'build: ..', 'services.api.build.context: .. must be a folder inside'],
  ['compose.yaml', 'build: api', 'build: .', 'services.api.build.dockerfile: Dockerfile must be a file'],
])('%s with %s as %j stops the start', (file, from, to, problem) => {
  edit(file, from, to);
  expect(read).toThrow(`Invalid template ${join(own, file)}. ${problem}`);
});

test('a build cannot leave its template by a link', () => {
  symlinkSync(join(packageRoot(), 'templates/node-postgres/api'), join(own, 'elsewhere'));
  edit('compose.yaml', 'build: api', 'build: elsewhere');
  expect(read).toThrow('elsewhere must be a folder inside the template');
});

test('a Dockerfile that needs BuildKit is refused', () => {
  edit('api/Dockerfile', 'RUN if', 'RUN --mount=type=cache,target=/cache if');
  expect(read).toThrow('"RUN --mount" needs BuildKit');
});

test('a missing file or folder is named', () => {
  rmSync(join(own, 'compose.yaml'));
  expect(read).toThrow(`${own}. It has no compose.yaml`);
  expect(() => readCatalogue({ templatesFolder: join(root, 'nope') })).toThrow(`the templates in ${root}/nope`);
});
