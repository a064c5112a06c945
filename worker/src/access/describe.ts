import { createHash } from 'node:crypto';
import type { PermissionRequest } from '@github/copilot-sdk';
import type { Permission } from '#worker-protocol';

export type Description = Pick<Permission, 'effect' | 'detail' | 'fingerprint' | 'connections'>;

/** Says what the runtime is about to do. A kind that is not known here counts as changing something. */
export function describeRequest(request: PermissionRequest): Description {
  switch (request.kind) {
    case 'shell': {
      const { commands, hasWriteFileRedirection, fullCommandText } = request;
      // The runtime calls `echo a > f` read-only, and flags the redirection apart.
      const reads = commands.length > 0 && commands.every(({ readOnly }) => readOnly) && !hasWriteFileRedirection;
      return { effect: reads ? 'reading-command' : 'command', detail: fullCommandText };
    }
    case 'write': {
      // The diff leaves out how lines end.
      const result = JSON.stringify([request.fileName, request.newFileContents]);
      const detail = request.diff.replace(/^\n|\n$/g, '') || request.fileName;
      return { effect: 'edit', detail, fingerprint: createHash('sha256').update(result).digest('hex') };
    }
    default: {
      const { toolCallId, ...fields } = request;
      const reads = request.kind === 'read' || request.kind === 'url' || (request.kind === 'mcp' && request.readOnly);
      return { effect: reads ? 'read' : 'tool', detail: JSON.stringify(fields, null, 2) };
    }
  }
}
