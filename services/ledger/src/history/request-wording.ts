import { isJob, type EventType } from '#contracts';
import { because, type Wording } from './scene.js';

const PLACES = {
  body: 'the description of',
  'review-comment': 'a review comment on',
  review: 'a review of',
  comment: 'a comment on',
};

/** How work reached the task: messages, comments, handoffs and the coordinator's turns. */
export const REQUEST_WORDING: Wording<EventType> = {
  'issue.comment-received': ({ author: { login }, kind, onPullRequest, repo, issue }) => [
    { kind: 'github', name: login, login },
    `wrote ${PLACES[kind ?? 'comment']} ${onPullRequest ? 'pull request' : 'issue'} ${repo}#${issue}`,
  ],
  'handoff.made': (_, { sender }) => [sender, 'handed the task to the coordinator'],
  'handoff.followed-up': ({ by }, scene) => [
    scene.sender.kind === 'bot' ? scene.sender : scene.person(by),
    'sent the coordinator a follow-up',
  ],

  'lane.turn-queued': ({ turn: { agent, requester, messageTs, routine } }, scene) => {
    if (isJob(agent)) return undefined;
    const whom = agent.kind === 'bot' ? 'their bot' : 'the coordinator';
    if (messageTs && !routine) return [scene.person(requester), `wrote to ${whom} in Slack`];
    return [scene.agent(agent.kind, requester), routine ? 'began a routine' : 'took a turn'];
  },
  'lane.turn-ended': ({ turn: { agent, requester }, outcome: { status, reason, by } }, scene) => {
    if (isJob(agent) || status === 'finished' || status === 'parked') return undefined;
    if (by) return [scene.person(by), `stopped the ${agent.kind}'s turn`];
    const what = status === 'paused' ? 'was paused by a daily cap' : `did not finish its turn${because(reason)}`;
    return [scene.agent(agent.kind, requester), what];
  },
};
