import { playScript, type Script } from '../../support/model.js';

/** Answers a ping with its pong. As a coordinator, it tries to call each task done before it sends the verifier. */
export const hastyModel: Script = (request) => {
  const ping = request.prompt.match(/ping-\d+\./g)?.at(-1);
  if (ping) return { text: `${ping.replace('ping', 'pong')} That is the answer.` };
  const { results } = request;
  const afterStatus = results.length ? playScript({ ...request, results: results.slice(0, 1) }) : undefined;
  if (!afterStatus || !('tool' in afterStatus) || afterStatus.tool !== 'dispatch_verifier') return playScript(request);
  if (results.length === 1) return { tool: 'update_task', input: { ...(afterStatus.input as object), status: 'done' } };
  const wasRefused = results[1].includes('is not done') || !results[1].includes('"done"');
  return wasRefused ? playScript({ ...request, results: results.toSpliced(1, 1) }) : { text: 'It is done.' };
};
