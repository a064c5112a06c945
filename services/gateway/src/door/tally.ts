import { z } from 'zod';
import type { Tokens } from '#contracts';

const CHARACTERS_PER_TOKEN = 4;
/** Past this, a line or a whole answer is no longer kept for parsing, and counts by its length. */
const MAX_KEPT = 16_000_000;

const count = z.number().int().min(0).max(1e9).optional().catch(undefined);
const details = z.object({ cached_tokens: count }).optional().catch(undefined);

/** The names that Chat Completions, Responses and Anthropic's Messages give their counts. */
const Stated = z
  .object({
    prompt_tokens: count,
    completion_tokens: count,
    prompt_tokens_details: details,
    input_tokens: count,
    output_tokens: count,
    input_tokens_details: details,
    cache_read_input_tokens: count,
    cache_creation_input_tokens: count,
  })
  .optional()
  .catch(undefined);
type Stated = NonNullable<z.infer<typeof Stated>>;

const wrapped = z.object({ usage: Stated }).optional().catch(undefined);
const Part = z.looseObject({ usage: Stated, response: wrapped, message: wrapped });

const LAST_PARTS = new Set<unknown>(['message_stop', 'response.completed', 'response.incomplete', 'response.failed']);
const WRITTEN = /^(content|text|delta|arguments|partial_json|thinking|reasoning(_content|_text)?|refusal)$/;

/** How many characters in this the model wrote. */
function writtenIn(value: unknown, key = ''): number {
  if (typeof value === 'string') return WRITTEN.test(key) ? value.length : 0;
  if (!value || typeof value !== 'object') return 0;
  if (key === 'input') return JSON.stringify(value).length;
  return Object.entries(value).reduce((sum, [name, field]) => sum + writtenIn(field, name), 0);
}

export const estimateTokens = (characters: number): number => Math.ceil(characters / CHARACTERS_PER_TOKEN);

export interface Measure {
  tokens: Tokens;
  estimated: boolean;
}

/** Reads what a model's answer cost as its bytes go by. It never throws, whatever they are. */
export class Tally {
  private readonly decoder = new TextDecoder();
  private form?: 'events' | 'json';
  private pending = '';
  private stated: Stated = {};
  private written = 0;
  private outputIsFinal = false;
  private sawLastPart = false;

  constructor(private readonly requestBytes: number) {}

  add(chunk: Uint8Array): void {
    const text = this.decoder.decode(chunk, { stream: true });
    if (!this.form && text.trim()) this.form = text.trimStart().startsWith('{') ? 'json' : 'events';
    const [first = '', ...others] = this.form === 'events' ? text.split(/[\r\n]/) : [text];
    this.pending += first;
    for (const next of others) {
      this.readLine(this.pending);
      this.pending = next;
    }
    if (this.pending.length <= MAX_KEPT) return;
    this.written += this.pending.length;
    this.pending = '';
  }

  /** `whole` says that the answer came to its end, with neither side hanging up. */
  finish({ whole }: { whole: boolean }): Measure {
    if (this.form === 'json') this.read(this.pending);
    else this.readLine(this.pending);
    this.pending = '';

    const { stated } = this;
    const fresh = stated.prompt_tokens ?? stated.input_tokens;
    const output = stated.completion_tokens ?? stated.output_tokens;
    // Only Anthropic leaves what it read from its cache, or wrote to it, out of the input.
    const apart = (stated.cache_read_input_tokens ?? 0) + (stated.cache_creation_input_tokens ?? 0);
    const input = (fresh ?? 0) + (stated.prompt_tokens === undefined ? apart : 0);
    const cached = (stated.prompt_tokens_details ?? stated.input_tokens_details)?.cached_tokens;
    const exactOutput = this.outputIsFinal && (whole || this.sawLastPart) ? output : undefined;
    return {
      tokens: {
        input: input || estimateTokens(this.requestBytes),
        output: exactOutput ?? Math.max(output ?? 0, estimateTokens(this.written)),
        cached: Math.min(input, cached ?? stated.cache_read_input_tokens ?? 0),
      },
      estimated: !input || exactOutput === undefined,
    };
  }

  private readLine(line: string): void {
    if (!line.startsWith('data:')) return;
    const data = line.slice('data:'.length).trim();
    if (data === '[DONE]') this.sawLastPart = true;
    else this.read(data);
  }

  private read(json: string): void {
    try {
      const { usage, response, message, type, delta, choices, output, content } = Part.parse(JSON.parse(json));
      this.written += writtenIn({ delta, choices, output, content });
      this.sawLastPart ||= this.form === 'json' || LAST_PARTS.has(type);
      const counts = Object.entries(usage ?? response?.usage ?? message?.usage ?? {});
      // Some providers send zeros until they know.
      if (!counts.some(([, value]) => typeof value === 'number' && value > 0)) return;
      this.stated = { ...this.stated, ...Object.fromEntries(counts.filter(([, value]) => value !== undefined)) };
      this.outputIsFinal = type !== 'message_start';
    } catch {
      this.written += json.length;
    }
  }
}
