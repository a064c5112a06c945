import { join } from 'node:path';
import { Injectable } from '@nestjs/common';
import { foldersIn, packageRoot, Settings } from '#platform';
import { readTemplate } from './read-template.js';
import type { Template } from './template.js';

/** A team's own template takes the place of a shipped one of the same name. */
export function readCatalogue({ templatesFolder }: Pick<Settings, 'templatesFolder'>): Template[] {
  const roots = [join(packageRoot(), 'templates'), ...(templatesFolder ? [templatesFolder] : [])];
  const byName = new Map(
    roots
      .flatMap((root) => foldersIn(root, 'templates'))
      .map(readTemplate)
      .map((template) => [template.name, template]),
  );
  return [...byName.values()].sort((a, b) => a.name.localeCompare(b.name));
}

/** Read once, so that a wrong template stops the start and not a job. */
@Injectable()
export class Catalogue {
  readonly templates: Template[];

  constructor(settings: Settings) {
    this.templates = readCatalogue(settings);
  }
}
