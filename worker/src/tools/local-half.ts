import type { ToolResultObject } from '@github/copilot-sdk';
import type { ToolResult, WorkerPart } from '#worker-protocol';
import type { Desktop } from '../desktop/desktop.js';
import type { Image } from '../files/images.js';

export type LocalResult = ToolResult & { images?: Image[] };

export interface Workbench {
  cwd: string;
  desktop: Desktop;
  /** The model is known not to see images. */
  blind: boolean;
  /** Fires when the turn is stopped or over, or the runtime gives the call up. */
  cancelled: AbortSignal;
}

/**
 * The part of a gateway tool that needs the computer. The gateway still defines the tool, offers it and checks its
 * input. `forward` makes the call there, with any bytes.
 */
export type LocalHalf = (
  input: unknown,
  tools: Workbench & { forward(part?: WorkerPart): Promise<ToolResult> },
) => Promise<LocalResult>;

export function resultForModel({ ok, text, images }: LocalResult): ToolResultObject {
  if (!ok) return { resultType: 'failure', textResultForLlm: text, error: text };
  return {
    resultType: 'success',
    textResultForLlm: text,
    binaryResultsForLlm: images?.map(({ mimeType, bytes }) => ({
      type: 'image',
      mimeType,
      data: bytes.toString('base64'),
    })),
  };
}
