import type { Completion, CompletionRequest } from '../completions.js';
import type { Demo } from '../demos.js';

const LIST = 'checksums.txt';

function play({ prompt, results: [made, sent] }: CompletionRequest): Completion {
  const paths = [...prompt.matchAll(/^- (\/\S+\/attachments\/[\p{L}\p{M}\p{N}./_-]+)/gmu)].map(([, path]) => path);
  if (!paths.length) return { text: 'Attach a file or two to that message, and I will send back their checksums.' };
  if (made === undefined) {
    return { tool: 'bash', input: { description: 'Sum the files', command: `sha256sum ${paths.join(' ')} > ${LIST}` } };
  }
  if (sent === undefined) return { tool: 'send_file', input: { path: LIST } };
  return { text: `I worked out the checksums of what you attached. ${sent}` };
}

export const filesDemo: Demo = { example: 'Checksum these files', asked: /checksum these files/i, play };
