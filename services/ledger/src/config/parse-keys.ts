import { ConfigKeys, MAX_CONFIG_BYTES, Refusal } from '#contracts';
import { clip, messageOf, openYaml, type YamlFile } from '#platform';
import { explain, nameOf } from './explain.js';
import { CURLY_QUOTE, textsIn, tidy, withoutUnset } from './tidy.js';

const MAX_TOLD = 5;
const TOO_LARGE = `It is over the limit of ${MAX_CONFIG_BYTES / 1024} KB`;

export interface ParsedKeys {
  keys: ConfigKeys;
  warnings: string[];
}

export const invalid = (name: string, reason: string): Refusal =>
  new Refusal('invalid-config', `Invalid ${name}. ${reason}`);

function open(name: string, bytes: Uint8Array): YamlFile {
  if (bytes.length > MAX_CONFIG_BYTES) throw invalid(name, `${TOO_LARGE}.`);
  try {
    return openYaml(bytes);
  } catch (error) {
    throw invalid(name, clip(messageOf(error), 300));
  }
}

/** Reads a project file, or settings. `name` is what its errors call it. */
export function parseKeys(name: string, bytes: Uint8Array): ParsedKeys {
  const { value, lineOf } = open(name, bytes);
  const parsed = ConfigKeys.safeParse(tidy(value) ?? {});
  if (!parsed.success) {
    const problems = parsed.error.issues
      .flatMap((issue) => explain(issue))
      .map(({ path, words }) => ({ line: lineOf(path), words }))
      .sort((a, b) => a.line - b.line);
    const told = problems.slice(0, MAX_TOLD).map(({ line, words }) => `Line ${line}: ${words}`);
    const more = problems.length > MAX_TOLD ? [`And ${problems.length - MAX_TOLD} more.`] : [];
    throw invalid(name, [...told, ...more].join(' '));
  }
  if (Buffer.byteLength(JSON.stringify(parsed.data)) > 2 * MAX_CONFIG_BYTES) {
    throw invalid(name, `${TOO_LARGE} once its aliases are written out.`);
  }
  const warnings = [...textsIn(parsed.data)]
    .filter(([text]) => CURLY_QUOTE.test(text))
    .slice(0, MAX_TOLD)
    .map(([, path]) => `Line ${lineOf(path)} of ${name}: ${nameOf(path)} has a curly quote, which quotes nothing.`);
  return { keys: withoutUnset(parsed.data), warnings };
}

export const parseSettings = (text: string): ParsedKeys => parseKeys('settings', Buffer.from(text));
