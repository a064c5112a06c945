import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import { z } from 'zod';

const Content = z
  .union([z.string(), z.array(z.object({ text: z.string().optional() }))])
  .nullish()
  .transform((content) => (Array.isArray(content) ? content.map(({ text }) => text ?? '').join('') : (content ?? '')));

// A script calls only functions. GPT models are also offered a free-form tool, `apply_patch`.
const Tool = z.object({ function: z.object({ name: z.string() }).optional() });

// After a daily cap the script takes up the turn that was paused, unless the outcome of a card came with the news.
const onlySaysToGoOn = (message: string): boolean =>
  message.includes('A daily cap paused you') && !/Your (push|pull request) /.test(message);

// This format has no images in a tool's result, so the runtime sends them after it, as if from the user.
const onlyCarriesImages = (message: string): boolean => message === 'Here is an image:';

/** The part of a Chat Completions request that a script goes by. */
export const CompletionRequest = z
  .object({
    messages: z.array(z.object({ role: z.string(), content: Content })).min(1),
    tools: z.array(Tool).default([]),
  })
  .transform(({ messages, tools }) => {
    const asked = messages.findLastIndex(
      ({ role, content }) => role === 'user' && !onlySaysToGoOn(content) && !onlyCarriesImages(content),
    );
    return {
      messages,
      tools: tools.flatMap((tool) => tool.function?.name ?? []),
      /** The turn's message. */
      prompt: messages[asked]?.content ?? '',
      /** What this turn's tool calls have given so far. */
      results: messages.slice(asked).flatMap(({ role, content }) => (role === 'tool' ? [content] : [])),
    };
  });
export type CompletionRequest = z.infer<typeof CompletionRequest>;

export type Completion = { text: string } | { tool: string; input: unknown };

const MOST_TOKENS = 50_000;

export function streamCompletion(response: ServerResponse, completion: Completion): void {
  const id = randomUUID();
  const write = (fields: object): void => {
    const chunk = { id, object: 'chat.completion.chunk', created: 0, model: 'scripted', ...fields };
    response.write(`data: ${JSON.stringify(chunk)}\n\n`);
  };
  const emit = (delta: object, finish_reason: string | null = null): void =>
    write({ choices: [{ index: 0, delta, finish_reason }] });
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  if ('text' in completion) {
    for (const content of completion.text.split(/(?<=\s)(?=\S)/)) emit({ role: 'assistant', content });
    emit({}, 'stop');
  } else {
    const call = { name: completion.tool, arguments: JSON.stringify(completion.input) };
    emit({ role: 'assistant', tool_calls: [{ index: 0, id: `call_${id}`, type: 'function', function: call }] });
    emit({}, 'tool_calls');
  }
  // A script has no tokens, so it states one for every four bytes. An image's bytes would overfill any context.
  const prompt_tokens = Math.min(Math.ceil(Number(response.req.headers['content-length'] ?? 0) / 4), MOST_TOKENS);
  const completion_tokens = Math.ceil(JSON.stringify(completion).length / 4);
  write({ choices: [], usage: { prompt_tokens, completion_tokens, total_tokens: prompt_tokens + completion_tokens } });
  response.end('data: [DONE]\n\n');
}
