import type { ConnectionView } from '#contracts';
import type { Cli } from '#worker-protocol';
import type { Connection } from './definition.js';
import { fieldsIn, fill } from './placeholders.js';
import { usable, type Values } from './values.js';
import type { Saved } from './vault.js';

function viewOf(connection: Connection, saved: Saved | undefined): ConnectionView {
  const { name, title, description, help, fields, cli, check } = connection;
  const given = Object.entries(saved?.values ?? {});
  const isSecret = (key: string): boolean => fields[key]?.kind === 'secret' || !!saved?.secret.includes(key);
  return {
    ...{ name, title, description, help, command: cli?.command, hasCheck: !!check },
    fields: Object.entries(fields).map(([key, { pattern, ...field }]) => ({ key, ...field })),
    state: !saved ? 'off' : usable(connection, saved.values) ? 'on' : 'outdated',
    values: Object.fromEntries(given.filter(([key]) => !isSecret(key))),
    savedSecrets: given.map(([key]) => key).filter(isSecret),
  };
}

/** One whose folder is gone is listed for as long as something is saved for it, so that it can be disconnected. */
export function viewsOf(all: Connection[], saved: Map<string, Saved>): ConnectionView[] {
  const gone = [...saved.keys()].filter((name) => !all.some((connection) => connection.name === name));
  return [
    ...all.map((connection) => viewOf(connection, saved.get(connection.name))),
    ...gone.map((name): ConnectionView => ({
      ...viewOf({ name, title: name, description: '', fields: {} }, undefined),
      state: 'withdrawn',
    })),
  ];
}

/** Only the fields that `cli.env` names go to a computer. A variable that comes out empty is not set. */
export function releaseOf({ name, title, fields, cli }: Connection, values: Values): Cli | undefined {
  if (!cli) return undefined;
  const env = Object.entries(cli.env).map(([variable, text]) => [variable, fill(text, values)] as const);
  const named = new Set(Object.values(cli.env).flatMap(fieldsIn));
  return {
    ...{ name, title, ...cli },
    env: Object.fromEntries(env.filter(([, value]) => value)),
    secrets: [...named].flatMap((key) => (fields[key]?.kind === 'secret' && values[key]) || []),
  };
}
