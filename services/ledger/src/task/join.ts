import { followerKey, isClosed, Refusal, type Follower, type Task, type TaskEvent } from '#contracts';

/** The requester, in the thread that has the task's card, already hears all there is. */
export function join({ status, number, requester, thread, followers = [] }: Task, joining: Follower[]): TaskEvent[] {
  if (isClosed(status)) throw new Refusal('task-closed', `Task #${number} is ${status}, so nothing can join it.`);
  const known = new Set([{ personId: requester, thread }, ...followers].map(followerKey));
  const distinct = new Map(joining.map((follower) => [followerKey(follower), follower]));
  return [...distinct].flatMap(([key, data]) => (known.has(key) ? [] : [{ type: 'task.joined', data }]));
}
