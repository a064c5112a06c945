import type { ToolResult } from '#worker-protocol';
import { imageIn } from '../files/images.js';
import type { LocalResult } from './local-half.js';

/** Passes on the gateway's images that the model can take, and tells it of the others. */
export function withGivenImages({ imageData, ...result }: ToolResult, blind: boolean): LocalResult {
  if (!imageData?.length) return result;
  if (blind) return { ...result, text: `${result.text}\nYour model cannot see images, so they are left out.` };
  const images = imageData.map((data) => imageIn(Buffer.from(data, 'base64')));
  const notes = images.flatMap((image, at) => (image ? [] : [`Image ${at + 1} could not be read, and is left out.`]));
  return { ...result, text: [result.text, ...notes].join('\n'), images: images.filter((image) => !!image) };
}
