import {
  pullRequestHolds,
  secretsIn,
  type Permission,
  type Secret,
  type Start,
  type ToolCall,
  type ToolResult,
} from '#worker-protocol';
import { Masker } from './masker.js';

type Given = Pick<Start, 'secrets' | 'clis' | 'key'> & { brief: Pick<Start['brief'], 'tools'> };

const isObject = (value: unknown): value is object => typeof value === 'object' && value !== null;

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return isObject(value) ? Object.values(value).flatMap(textsIn) : [];
}

const choicesIn = (schema: unknown): string[] =>
  Object.entries(isObject(schema) ? schema : {}).flatMap(([key, inner]) =>
    key === 'enum' || key === 'const' ? textsIn(inner) : choicesIn(inner),
  );

/** Keeps one turn's secrets out of the calls that it makes to the gateway. */
export class TurnSecrets {
  readonly masker: Masker;
  private readonly secrets: Secret[];
  /** A password may well be "pass", and a verifier must still be able to give that verdict. */
  private readonly choices: Set<string>;

  constructor({ secrets: jobs = [], clis = [], key, brief }: Given) {
    const secrets = [...jobs, ...clis.flatMap(({ title: name, secrets }) => secrets.map((value) => ({ name, value })))];
    this.secrets = secrets;
    // A short value masked inside the turn's key would keep the key from being recognised.
    this.masker = new Masker(secrets.length ? [key, ...secrets.map(({ value }) => value)] : []);
    this.choices = new Set(choicesIn(brief.tools));
  }

  /** The same data, with every text in it masked. */
  readonly hide = <T>(data: T): T => {
    if (typeof data === 'string') return (this.choices.has(data) ? data : this.masker.mask(data)) as T;
    if (Array.isArray(data)) return data.map(this.hide) as T;
    if (!isObject(data)) return data;
    return Object.fromEntries(Object.entries(data).map(([key, inner]) => [key, this.hide(inner)])) as T;
  };

  hideIn({ detail, made, ...rest }: Permission): Permission {
    return { ...rest, detail: this.masker.mask(detail), made: made && { ...made, input: this.hide(made.input) } };
  }

  /** Masked, such a pull request would pass the gateway's own check, and the agent would not learn of its slip. */
  refusalOf({ name, input }: ToolCall): ToolResult | undefined {
    const names = name === 'create_pull_request' ? secretsIn(textsIn(input), this.secrets) : [];
    return names.length ? { ok: false, text: pullRequestHolds(names) } : undefined;
  }
}
