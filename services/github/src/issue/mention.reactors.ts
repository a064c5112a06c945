import { z } from 'zod';
import {
  FindPerson,
  idFrom,
  isClosed,
  IsProjectRepo,
  ListHandoffs,
  ListProjects,
  MakeHandoff,
  MayUseApp,
  MessageHandoff,
  Refusal,
  RouteComment,
  WantNotice,
  WasProjectRepo,
  type ReceivedComment,
} from '#contracts';
import { reactor, type Context } from '#eventing';
import { logger } from '#platform';
import { isFinal } from '../api/failures.js';
import { GitHubApi } from '../api/github-api.js';
import { permissionOf } from '../repo/permission.js';
import { issue, issueIdOf } from './issue.js';
import { lineAddressedTo } from './mention.js';
import { CommentText, messageFrom, termsFrom } from './request.js';

const log = logger('github');

// One wording for every cause, since a public issue should not tell who is a member.
const NOT_ALLOWED =
  'I take requests only from members of this project who have signed in to Adjutant with their GitHub account and can write to this repository.';
const DELETED = "This repository's project was deleted. To have me work here again, add it as a project in Slack.";

interface Asker {
  personId: string;
  projectId: string;
}

export const answerMentions = reactor('answer-github-mentions', {
  'issue.comment-received': async ({ data }, context) => {
    const stored = await context.texts.find(data.text);
    // The text is deleted last, so without it the comment has been dealt with.
    if (stored === undefined) return;
    await answer(data, CommentText.parse(JSON.parse(stored)), context);
    await context.texts.delete(data.text);
  },
});

async function answer(comment: ReceivedComment, text: CommentText, context: Context): Promise<void> {
  const { send, get } = context;
  const { repo, issue, author } = comment;
  const hasProject = await send(new IsProjectRepo({ repo }));
  if (!hasProject && !(await send(new WasProjectRepo({ repo })))) return;
  const ask = lineAddressedTo(await get(GitHubApi).slug(), text.comment);
  if (ask === undefined) return;
  try {
    if (!hasProject) throw new Refusal('project-deleted', DELETED);
    const { personId, projectId } = await admit(comment, context);
    await showReceipt(get(GitHubApi), comment);
    const ownId = idFrom('github-comment', comment.commentId);
    const handoffId = await route(comment, projectId, ownId, context);
    if (handoffId === ownId) {
      const origin = { kind: 'issue', repo, issue } as const;
      await send(
        new MakeHandoff({ handoffId, projectId, requester: personId, origin, ...termsFrom(comment, text, ask) }),
      );
    } else {
      await send(
        new MessageHandoff({ handoffId, messageId: ownId, by: personId, message: messageFrom(comment, text) }),
      );
    }
  } catch (error) {
    if (!isFinal(error)) throw error;
    const notice = { kind: 'explanation', githubId: author.id, reason: error.message } as const;
    await send(new WantNotice(issueIdOf(comment), { repo, issue, notice }));
  }
}

async function admit({ repo, author }: ReceivedComment, { send, get }: Context): Promise<Asker> {
  const person = await send(new FindPerson({ githubId: author.id }));
  const [project] = person ? await send(new ListProjects({ personId: person.id, repo })) : [];
  const mayUseApp = person && project && (await send(new MayUseApp({ personId: person.id })));
  if (!mayUseApp || (await permissionOf(get(GitHubApi), repo, author)) !== 'write') {
    throw new Refusal('not-allowed', NOT_ALLOWED);
  }
  return { personId: person.id, projectId: project.id };
}

/** Reacting twice is harmless, and the work does not depend on it. */
async function showReceipt(github: GitHubApi, { repo, commentId }: ReceivedComment): Promise<void> {
  await github
    .call(repo, 'POST /issues/comments/{commentId}/reactions', z.unknown(), { commentId, content: 'eyes' })
    .catch((error: unknown) => log.warn({ repo, commentId, err: error }, 'A comment got no reaction'));
}

/** The handoff of the issue's open task, else the comment's own. Whichever was chosen first stays. */
async function route(comment: ReceivedComment, projectId: string, ownId: string, context: Context): Promise<string> {
  const { repo, commentId } = comment;
  const issueId = issueIdOf(comment);
  const handoffs = await context.send(new ListHandoffs({ repo, issue: comment.issue }));
  const open = handoffs.find((handoff) => handoff.projectId === projectId && !isClosed(handoff.task.status));
  await context.send(new RouteComment(issueId, { commentId, handoffId: open?.id ?? ownId }));
  return (await context.store.load(issue, issueId))?.received[commentId]?.handoffId ?? ownId;
}
