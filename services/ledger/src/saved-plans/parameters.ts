import { checkPlanFile, Refusal, SAVED_PLAN_LIMITS, type PlanFile, type StepDraft } from '#contracts';
import { clip } from '#platform';
import { NAME, partsOf, textOf, type Part } from './placeholders.js';

const AROUND_USE = 60;

const LINE = new RegExp(String.raw`^(?:\{\{\s*)?(${NAME})(?:\s*\}\})?\s*=\s*(.+)$`, 'u');
/** Scripts without letter case are often written without spaces, so they have no edge of a word to look for. */
const IN_WORD = String.raw`[\p{LC}\p{N}]`;
const inWord = new RegExp(IN_WORD, 'u');

const quoted = (names: string[]): string => names.map((name) => `"${clip(name, 60)}"`).join(', ');
const badParameters = (message: string): Refusal => new Refusal('bad-parameters', message);

/** Changes all that people and agents read. Ids stay, so no value can change the graph. */
function reworded(file: PlanFile, change: (text: string) => string): PlanFile {
  const all = (texts: string[]): string[] => texts.map((text) => change(text));
  return {
    ...file,
    title: change(file.title),
    goal: file.goal && change(file.goal),
    steps: file.steps.map((step) => ({
      ...step,
      title: step.title && change(step.title),
      goal: change(step.goal),
      acceptance: all(step.acceptance),
      needs: all(step.needs),
      produces: all(step.produces),
      fields: step.fields.map((field) => ({
        ...field,
        label: change(field.label),
        choices: field.choices && all(field.choices),
      })),
    })),
  };
}

function around(parts: Part[], index: number, name: string): string {
  const words = (part?: Part): string[] => Array.from(typeof part === 'string' ? part.replace(/\s+/g, ' ') : '');
  const [before, after] = [words(parts[index - 1]), words(parts[index + 1])];
  const lead = index > 1 || before.length > AROUND_USE ? '…' : '';
  const tail = index < parts.length - 2 || after.length > AROUND_USE ? '…' : '';
  return [lead, ...before.slice(-AROUND_USE), `{{ ${name} }}`, ...after.slice(0, AROUND_USE), tail].join('');
}

/** Each parameter, in order, with the words around its first use. */
export function parametersOf(file: PlanFile): Map<string, string> {
  const uses = new Map<string, string>();
  reworded(file, (text) => {
    partsOf(text).forEach((part, index, parts) => {
      if (typeof part !== 'string' && !uses.has(part.name)) uses.set(part.name, around(parts, index, part.name));
    });
    return text;
  });
  return uses;
}

/** From lines of `name = words`, the name for each of those words. Several wordings may share a name. */
function namesByWords(lines: string): Map<string, string> {
  const names = new Map<string, string>();
  for (const [index, line] of lines.split(/\r\n?|\n/).entries()) {
    if (!line.trim()) continue;
    const [, name, words] = LINE.exec(line.trim()) ?? [];
    if (!name || !words) {
      throw badParameters(`Write line ${index + 1} as name = words. A name is one word, which starts with a letter.`);
    }
    if ((names.get(words) ?? name) !== name) throw badParameters(`${quoted([words])} is given two names.`);
    names.set(words, name);
  }
  return names;
}

function wholeWords(words: string): string {
  const letters = Array.from(words);
  const before = inWord.test(letters[0] ?? '') ? `(?<!${IN_WORD})` : '';
  const after = inWord.test(letters.at(-1) ?? '') ? `(?!${IN_WORD})` : '';
  return before + words.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') + after;
}

/**
 * A title that is the start of the goal may end in half of a parameter's words, and one that is the whole goal has no
 * room for a long value. So both are cut afresh at each start.
 */
function withoutCutTitle({ title, ...step }: StepDraft): StepDraft {
  const goal = step.goal.replace(/\s+/g, ' ');
  const isCut = title?.endsWith('…') && goal.startsWith(title.slice(0, -1));
  return isCut || title === goal ? step : { ...step, title };
}

/** The plan as it is saved. With `literal`, the placeholders that it already has are escaped. */
export function withParameters(file: PlanFile, lines: string, literal: boolean): PlanFile {
  const names = namesByWords(lines);
  const longestFirst = [...names.keys()].sort((one, other) => other.length - one.length);
  const pattern = new RegExp(`(${longestFirst.map(wholeWords).join('|') || '(?!)'})`, 'u');
  const unused = new Set(names.keys());
  const cut = (part: Part): Part[] =>
    typeof part !== 'string'
      ? [part]
      : part.split(pattern).map((piece, index) => {
          if (index % 2 === 0) return piece;
          unused.delete(piece);
          return { name: names.get(piece) ?? '' };
        });
  const saved = reworded({ ...file, steps: file.steps.map(withoutCutTitle) }, (text) =>
    textOf((literal ? [text] : partsOf(text)).flatMap(cut)),
  );
  if (unused.size) {
    throw badParameters(`The plan does not have ${quoted([...unused])}. Give whole words, in the same letter case.`);
  }
  const count = parametersOf(saved).size;
  if (count > SAVED_PLAN_LIMITS.parameters) {
    throw badParameters(`A saved plan can have ${SAVED_PLAN_LIMITS.parameters} parameters, and this has ${count}.`);
  }
  return checkPlanFile(saved, 'It does not fit with its parameters written out.');
}

/** A value is put in as it is, and never read for parameters itself. */
export function filledIn(file: PlanFile, given: Record<string, string>): PlanFile {
  const names = [...parametersOf(file).keys()];
  const values = new Map(Object.entries(given).map(([name, value]) => [name, value.trim()]));
  const takes = names.length ? `Its parameters are ${quoted(names)}.` : 'It has no parameters.';
  const refuseAny = (wrong: string[], fault: string): void => {
    if (wrong.length) throw new Refusal('bad-values', `${fault} ${quoted(wrong.slice(0, 20))}. ${takes}`);
  };
  const unknown = [...values.keys()].filter((name) => !names.includes(name));
  refuseAny(unknown, 'The saved plan has no parameter');
  const missing = names.filter((name) => !values.get(name));
  refuseAny(missing, 'A value is missing for');
  const long = names.filter((name) => (values.get(name) ?? '').length > SAVED_PLAN_LIMITS.value);
  refuseAny(long, `A value can have ${SAVED_PLAN_LIMITS.value} characters, which is too few for`);
  const filled = reworded(file, (text) =>
    partsOf(text)
      .map((part) => (typeof part === 'string' ? part : values.get(part.name)))
      .join(''),
  );
  return checkPlanFile(filled, 'The plan does not fit with these values.');
}
