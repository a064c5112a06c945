import { Router, type Request } from 'express';
import { z } from 'zod';
import { BOT } from '../accounts.js';
import { requireRepo } from '../auth.js';
import { asAsked } from '../delivery/listings.js';
import { found } from '../errors.js';
import type { Site } from '../site.js';
import { type Comment, type Issue, type Repo } from '../store.js';
import { bodyText, commentText, sendPage, stateFilter, titleText, validated } from './input.js';
import { serveReactions } from './reactions.js';
import { Shapes } from './shapes.js';

type Level = 'read' | 'write';

const newIssue = z.object({ title: titleText, body: bodyText.default('') });
const newComment = z.object({ body: commentText });

/** Issues, and the comments and reactions on them and on pull requests. */
export function issueRoutes(site: Site): Router {
  const { store, origin } = site;
  const shapes = new Shapes(origin);
  const router = Router();

  function issueWhere(request: Request, level: Level, matches: (issue: Issue) => boolean): [Repo, Issue] {
    const repo = requireRepo(store, request, level, 'issues', 'pull_requests');
    const issue = found(repo.issues.find(matches));
    requireRepo(store, request, level, issue.pull ? 'pull_requests' : 'issues');
    return [repo, issue];
  }

  const issueIn = (request: Request, level: Level): [Repo, Issue] =>
    issueWhere(request, level, ({ number }) => String(number) === request.params.number);

  function commentIn(request: Request, level: Level): [Repo, Issue, Comment] {
    const isNamed = ({ id }: Comment): boolean => String(id) === request.params.id;
    const [repo, issue] = issueWhere(request, level, ({ comments }) => comments.some(isNamed));
    return [repo, issue, found(issue.comments.find(isNamed))];
  }

  router
    .route('/repos/:owner/:repo/issues')
    .get((request, response) => {
      const repo = requireRepo(store, request, 'read', 'issues');
      const { state } = validated('Issue', z.object({ state: stateFilter }), request.query);
      const issues = repo.issues.filter((issue) => state === 'all' || issue.state === state);
      sendPage(
        origin,
        request,
        response,
        asAsked(request, issues, 'desc').map((issue) => shapes.issue(repo, issue)),
      );
    })
    .post((request, response) => {
      const repo = requireRepo(store, request, 'write', 'issues');
      const issue = site.openIssue(repo, { ...validated('Issue', newIssue, request.body), user: BOT.login });
      response.status(201).json(shapes.issue(repo, issue));
    });

  router
    .route('/repos/:owner/:repo/issues/comments/:id')
    .get((request, response) => void response.json(shapes.comment(...commentIn(request, 'read'))))
    .patch((request, response) => {
      const target = commentIn(request, 'write');
      site.editComment(...target, validated('IssueComment', newComment, request.body).body, BOT.login);
      response.json(shapes.comment(...target));
    });

  serveReactions(site, router, 'issues/comments/:id', (request, level) => commentIn(request, level)[2]);
  serveReactions(site, router, 'issues/:number', (request, level) => issueIn(request, level)[1]);

  router.get('/repos/:owner/:repo/issues/:number', (request, response) => {
    response.json(shapes.issue(...issueIn(request, 'read')));
  });

  router
    .route('/repos/:owner/:repo/issues/:number/comments')
    .get((request, response) => {
      const [repo, issue] = issueIn(request, 'read');
      sendPage(
        origin,
        request,
        response,
        issue.comments.map((comment) => shapes.comment(repo, issue, comment)),
      );
    })
    .post((request, response) => {
      const [repo, issue] = issueIn(request, 'write');
      const { body } = validated('IssueComment', newComment, request.body);
      response.status(201).json(shapes.comment(repo, issue, site.comment(repo, issue, BOT.login, body)));
    });

  return router;
}
