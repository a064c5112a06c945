import { checkPlanFile, Refusal, type PlanFile } from '#contracts';
import { clip, decodeText, messageOf } from '#platform';

const notAPlan = (why: string): Refusal => new Refusal('invalid-plan', why);

function jsonIn(bytes: Uint8Array): unknown {
  let text = '';
  try {
    text = decodeText(bytes);
    if (text.trim()) return JSON.parse(text);
  } catch (error) {
    const problem = messageOf(error).replace(
      /(?: in JSON)? at position (\d+).*/,
      (_, at: string) => ` at line ${text.slice(0, Number(at)).split(/\r\n?|\n/).length}`,
    );
    throw notAPlan(`The file is not JSON. ${clip(problem.replace(/\s+/g, ' '), 200)}`);
  }
  throw notAPlan('The file is empty.');
}

export function readPlanFile(bytes: Uint8Array): PlanFile {
  const value = jsonIn(bytes);
  const { format, version } = Object(value) as { format?: unknown; version?: unknown };
  if (format !== 'adjutant-plan') throw notAPlan('The file is not a plan: it has no "format": "adjutant-plan".');
  if (typeof version === 'number' && version > 1) {
    throw notAPlan(`The file is of version ${version}, and this Adjutant reads version 1. It needs an upgrade.`);
  }
  return checkPlanFile(value, 'The file needs mending.');
}

export const writePlanFile = (file: PlanFile): Buffer => Buffer.from(`${JSON.stringify(file, undefined, 2)}\n`);

export function fileNameOf(title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['exported'];
  return `${Array.from(words.join('-')).slice(0, 50).join('')}.plan.json`;
}
