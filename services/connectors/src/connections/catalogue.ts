import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { foldersIn, OperatorError, packageRoot, Settings } from '#platform';
import type { Connection } from './definition.js';
import { readConnection } from './read-connection.js';

/** A team's own connection takes the place of a shipped one of the same name. */
export function readConnections({ connectionsFolder }: Pick<Settings, 'connectionsFolder'>): Connection[] {
  const roots = [join(packageRoot(), 'connections'), ...(connectionsFolder ? [connectionsFolder] : [])];
  const read = roots.flatMap((root) => foldersIn(root, 'connections')).map(readConnection);
  const all = [...new Map(read.map((connection) => [connection.name, connection])).values()];
  for (const [place, { name, cli }] of all.entries()) {
    const twin = cli && all.slice(0, place).find((other) => other.cli?.command === cli.command);
    if (twin) throw new OperatorError(`Invalid connection ${name}. cli.command: ${twin.name} has the same one`);
  }
  return all.sort((a, b) => a.title.localeCompare(b.title));
}

/** Read once, so that a wrong folder stops the start and not a turn. */
@Injectable()
export class ConnectionCatalogue {
  readonly all: Connection[];

  constructor(settings: Settings) {
    this.all = readConnections(settings);
  }

  find(name: string): Connection | undefined {
    return this.all.find((connection) => connection.name === name);
  }
}
