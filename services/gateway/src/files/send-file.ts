import { z } from 'zod';
import { isQuiet, MAX_FILES, Refusal } from '#contracts';
import { tool } from '../tools/tool.js';
import { uploadFile } from './upload-file.js';

/** The worker's half of this tool reads the file. */
export const sendFile = tool({
  name: 'send_file',
  description:
    'Upload a file from your computer to this Slack thread. People cannot open your paths, so use this to hand over ' +
    `anything you made. At most ${MAX_FILES} files of 10 MB in a turn; put more in an archive.`,
  input: z.object({
    path: z.string().min(1).max(4096).describe('Absolute, or relative to your workspace.'),
    name: z.string().min(1).max(200).optional().describe('What to call it in Slack, if not its own name.'),
  }),
  // It goes only where the reply goes, which could as well quote the file.
  readOnly: true,
  offeredTo: (turn) => !isQuiet(turn),
  async run({ path, name = path }, caller) {
    const upload = await uploadFile(name, caller);
    if (upload?.status === 'failed') {
      throw new Refusal('not-sent', `The file was not sent: ${upload.reason}. The person has been told.`);
    }
    return upload?.status === 'made'
      ? 'The file is in the thread.'
      : 'Slack is slow, and the file is still on its way. Do not send it again: the person is told if it fails.';
  },
});
