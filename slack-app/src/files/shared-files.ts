import { z } from 'zod';
import type { SharedFile } from '#contracts';
import { clip } from '#platform';

const LONGEST_NAME = 500;

const words = z.string().min(1).optional().catch(undefined);

/** A message's `files`. Only ids and names are kept: Slack is asked for the rest when a file is fetched. */
export const FilesOnMessage = z
  .array(
    z
      .object({ id: words, name: words, title: words })
      .catch({})
      .transform(({ id, name, title }): SharedFile => {
        const label = name ?? title;
        return { id, name: label && clip(label, LONGEST_NAME) };
      }),
  )
  .default([]);
