import { ROUTES } from '#worker-protocol';
import { askGateway, type Caller } from './requests.js';

/** One of the files in the turn's brief. */
export async function fetchFile(place: number, caller: Caller): Promise<Buffer> {
  const answer = await askGateway(`${ROUTES.files}${place}`, caller);
  if (!answer?.ok) throw new Error(answer?.body.toString().trim() ?? 'The turn has ended.');
  return answer.body;
}
