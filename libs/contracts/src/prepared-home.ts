import { z } from 'zod';
import { Id, Sha } from './ids.js';
import { action, query } from './message.js';
import { Turn } from './turn.js';

/** What a job's set-up makes a home from: a commit of the default branch. `digest` also covers the repo and command. */
export const HomeRecipe = z.object({ branch: z.string(), sha: Sha, digest: Id });
export type HomeRecipe = z.infer<typeof HomeRecipe>;

/** Nothing for a job that may neither start from a prepared home nor leave one. */
export class FindHomeRecipe extends query(
  'prepared-home.find-recipe',
  z.object({ turn: Turn }),
  HomeRecipe.optional(),
) {}

/** Makes a copy of this turn's home its project's prepared one, or says why not. `leftOut` are paths in the home. */
export class KeepHome extends action(
  'prepared-home.keep',
  z.object({ turn: Turn, recipe: HomeRecipe, leftOut: z.array(z.string()) }),
  z.object({ obstacle: z.string().optional() }),
) {}
