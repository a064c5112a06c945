import { z } from 'zod';
import { MAX_FILE_BYTES, TOO_LARGE } from '#contracts';
import { refusalOf } from '../slack/failures.js';
import type { Slack } from '../slack/slack.js';
import { ADD_READ_SCOPE } from './download.js';
import { fileProblem } from './file-host.js';

const Described = z.object({
  file: z.object({
    name: z.string().nullish(),
    size: z.number().optional(),
    mode: z.string().optional(),
    is_external: z.boolean().optional(),
    file_access: z.string().optional(),
    url_private: z.string().optional(),
    url_private_download: z.string().optional(),
  }),
});
type SlackFile = z.infer<typeof Described>['file'];

const DELETED = 'it has been deleted';
export const NOT_SHARED = 'Slack does not let me open it';

const REFUSALS: Record<string, string> = {
  missing_scope: `I am not allowed to read files. ${ADD_READ_SCOPE}`,
  file_deleted: DELETED,
  file_not_found: 'it has been deleted, or Slack does not let me open it',
};

/** Asked for every file: a Slack Connect event says only `check_file_info`, and a kept message may be a day old. */
export async function describeFile(slack: Slack, id: string): Promise<SlackFile> {
  try {
    return Described.parse(await slack.call(({ files }) => files.info({ file: id }))).file;
  } catch (error) {
    const code = refusalOf(error);
    throw code ? fileProblem(REFUSALS[code] ?? `${NOT_SHARED} (${code})`) : error;
  }
}

/** Where its bytes are. Refuses a file that is not worth fetching. */
export function sourceOf(file: SlackFile): { url: string; size?: number } {
  const { mode, size, file_access = 'visible', url_private, url_private_download: url = url_private } = file;
  if (mode === 'tombstone') throw fileProblem(DELETED);
  if (mode === 'hidden_by_limit') throw fileProblem("the limits of this workspace's Slack plan hide it");
  if (file.is_external || mode === 'external') {
    throw fileProblem('it is a link to a file kept outside Slack. Upload a copy instead');
  }
  if (file_access !== 'visible' || !url) throw fileProblem(NOT_SHARED);
  if (size !== undefined && size > MAX_FILE_BYTES) throw fileProblem(TOO_LARGE);
  return { url, size };
}
