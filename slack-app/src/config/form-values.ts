import type { z } from 'zod';
import { Refusal, RepoSource, STAND_IN, type ServiceSource } from '#contracts';
import { serviceField, yamlField } from '../cards/config-forms.js';
import { FieldError, type Submission } from '../controls/controls.js';

export function aboutIn<S extends z.ZodType>(schema: S, metadata: string): z.output<S> {
  try {
    return schema.parse(JSON.parse(metadata));
  } catch {
    throw new Refusal('invalid', 'This is out of date. Close it and open it again.');
  }
}

export const yamlFrom = (version: number, edges: string[][], values: Submission['values']): string =>
  edges
    .map(([before = '', after = ''], index) => {
      const typed = values[yamlField(version, index)];
      return typed ? before + typed + after : '';
    })
    .join('');

export function sourceFrom(service: string, typed: string | undefined): ServiceSource {
  if (!typed || typed.toLowerCase() === STAND_IN) return STAND_IN;
  const [, repo, ref] =
    /^(?:https:\/\/github\.com\/)?([^/@\s]+\/[^/@\s]+?)(?:\.git)?\/?(?:(?:\s*@\s*|\/tree\/)(.+))?$/.exec(typed) ?? [];
  const source = RepoSource.safeParse({ repo, ...(ref && { ref }) }).data;
  if (!source) throw new FieldError(serviceField(service), 'Type owner/repo or owner/repo@ref, or leave it empty.');
  return source;
}
