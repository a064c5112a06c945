import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { json, Router } from 'express';
import { generatedOnce } from '#platform';
import { HttpError } from '../http-error.js';
import { CompletionRequest, streamCompletion } from './completions.js';
import { playScript } from './script.js';

const keyIn = (dir: string): string => generatedOnce(join(dir, 'key'), () => randomBytes(24).toString('hex'));

export const modelEnvironment = ({ dir, origin }: { dir: string; origin: string }): Record<string, string> => ({
  ADJUTANT_MODEL_URL: `${origin}/model/v1`,
  ADJUTANT_MODEL_KEY: keyIn(dir),
  ADJUTANT_MODEL: 'scripted',
});

/** An OpenAI-compatible endpoint that answers from a script. */
export function modelRouter({ dir }: { dir: string }): Router {
  const authorization = `Bearer ${keyIn(dir)}`;
  return Router().post('/model/v1/chat/completions', json({ limit: '20mb' }), (request, response) => {
    if (request.headers.authorization !== authorization) throw new HttpError(401, 'Incorrect API key provided');
    streamCompletion(response, playScript(CompletionRequest.parse(request.body)));
  });
}
