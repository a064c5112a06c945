import type { Request, Router } from 'express';
import { z } from 'zod';
import { BOT } from '../accounts.js';
import type { Site } from '../site.js';
import { timestamp, type Reaction } from '../store.js';
import { sendPage, validated } from './input.js';
import { REACTIONS } from './shapes.js';

const newReaction = z.object({ content: z.enum(REACTIONS) });

/** Serves the reactions to whatever lies at `path` in a repo. */
export function serveReactions(
  { store, origin, shapes }: Site,
  router: Router,
  path: string,
  targetIn: (request: Request, level: 'read' | 'write') => { reactions?: Reaction[] },
): void {
  router
    .route(`/repos/:owner/:repo/${path}/reactions`)
    .get((request, response) => {
      const { reactions = [] } = targetIn(request, 'read');
      sendPage(
        origin,
        request,
        response,
        reactions.map((reaction) => shapes.reaction(reaction)),
      );
    })
    .post((request, response) => {
      const reactions = (targetIn(request, 'write').reactions ??= []);
      const { content } = validated('Reaction', newReaction, request.body);
      const existing = reactions.find((reaction) => reaction.content === content);
      if (existing) return void response.json(shapes.reaction(existing));
      const reaction = { id: store.nextId(), user: BOT.login, content, createdAt: timestamp() };
      reactions.push(reaction);
      store.save();
      response.status(201).json(shapes.reaction(reaction));
    });
}
