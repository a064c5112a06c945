import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ConnectionName } from '#contracts';
import { decodeText, messageOf, OperatorError, readYamlFile } from '#platform';
import { Definition, type Connection } from './definition.js';
import { fieldsIn, textsIn } from './placeholders.js';
import { readValue } from './values.js';

const DEFINITION = 'connection.yaml';
const MAX_FILE = 20_000;

const wrong = (file: string, problem: string): OperatorError =>
  new OperatorError(`Invalid connection ${file}. ${problem}`);

function textOf(folder: string, name: string): string {
  if (!existsSync(join(folder, name))) throw wrong(folder, `It has no ${name}`);
  let text: string;
  try {
    text = decodeText(readFileSync(join(folder, name)));
  } catch (error) {
    throw wrong(join(folder, name), messageOf(error));
  }
  if (!text.trim()) throw wrong(join(folder, name), 'It is empty');
  if (text.length > MAX_FILE) throw wrong(join(folder, name), `It is over ${MAX_FILE} characters`);
  return text.replace(/\r\n?/g, '\n');
}

function* problemsIn({ fields, cli, check }: Omit<Connection, 'name'>): Generator<string> {
  if (!cli && !check) yield 'It must have cli, check or both';
  for (const [key, field] of Object.entries(fields)) {
    const problem = field.default && readValue(field, field.default).problem;
    if (problem) yield `fields.${key}.default: ${problem}`;
  }
  for (const { key, text } of [...textsIn(cli?.env, 'cli.env'), ...textsIn(check, 'check')]) {
    const unknown = fieldsIn(text).find((name) => !Object.hasOwn(fields, name));
    if (unknown !== undefined) yield `${key}: {{${unknown}}} is not one of the fields`;
  }
  for (const variable of ['HOME', 'PATH']) {
    if (cli?.env[variable] !== undefined) yield `cli.env.${variable}: is set by Adjutant`;
  }
  // Put into a script, a value could be read as commands.
  if (fieldsIn(cli?.login ?? '').length) yield 'cli.login: takes no {{field}}. Use a variable of cli.env';
}

/** Whatever is wrong is an `OperatorError` that names the file and the key. */
export function readConnection(folder: string): Connection {
  const name = ConnectionName.safeParse(basename(folder));
  if (!name.success) throw wrong(folder, `Its name ${name.error.issues[0]?.message}`);
  textOf(folder, DEFINITION);
  const file = join(folder, DEFINITION);
  const { cli, ...definition } = readYamlFile(file, Definition, wrong);
  const connection = {
    ...definition,
    name: name.data,
    cli: cli && { ...cli, skill: textOf(folder, 'SKILL.md'), install: textOf(folder, 'install.sh') },
  };
  const [problem] = problemsIn(connection);
  if (problem) throw wrong(file, problem);
  return connection;
}
