import type { z } from 'zod';
import { parseOrRefuse, Refusal, RepoSource, STAND_IN, type ServiceSource } from '#contracts';
import { messageOf } from '#platform';
import { serviceField, yamlField } from '../cards/config-forms.js';
import { FieldError, type Submission } from '../controls/controls.js';
import { repoIn } from '../projects/repo-name.js';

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

/** A ref follows the repo's name after an @, or after /tree/ in its address. */
const WITH_REF = /^(.+?\/.+?)(?:\s*@\s*|\/tree\/)(.+)$/;

export function sourceFrom(service: string, typed: string | undefined, githubUrl?: string): ServiceSource {
  if (!typed || typed.toLowerCase() === STAND_IN) return STAND_IN;
  const [, repo = typed, ref] = WITH_REF.exec(typed) ?? [];
  try {
    return parseOrRefuse(RepoSource, { repo: repoIn(repo, githubUrl), ...(ref && { ref }) }, 'source');
  } catch (error) {
    throw new FieldError(serviceField(service), messageOf(error));
  }
}
