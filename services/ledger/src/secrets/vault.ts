import { z } from 'zod';
import { Secrets, type Context } from '#eventing';
import { Kept, viewsOf } from './secret-rules.js';

// A project's values are one sealed entry, so a write replaces the old value or fails whole, and one delete takes all.
const entryOf = (projectId: string): string => `project.${projectId}`;
const Entry = z.array(Kept);

export const keptFor = async (projectId: string, { get }: Context): Promise<Kept[]> =>
  (await get(Secrets).read(entryOf(projectId), Entry)).value ?? [];

export async function changeKept(projectId: string, change: (kept: Kept[]) => Kept[], { get }: Context): Promise<void> {
  for (;;) {
    const { value = [], revision } = await get(Secrets).read(entryOf(projectId), Entry);
    if (await get(Secrets).swap(entryOf(projectId), revision, change(value))) return;
  }
}

export const deleteKept = (projectId: string, { get }: Context): Promise<void> =>
  get(Secrets).delete(entryOf(projectId));

/** The declared names that have no value, if there are any. */
export async function missingSecrets(
  projectId: string,
  declared: string[],
  context: Context,
): Promise<string[] | undefined> {
  const views = declared.length ? viewsOf(await keptFor(projectId, context), declared) : [];
  const names = views.filter(({ by }) => !by).map(({ name }) => name);
  return names.length ? names : undefined;
}
