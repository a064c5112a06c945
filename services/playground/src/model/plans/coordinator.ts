import { z } from 'zod';
import { clip } from '#platform';
import type { Completion, CompletionRequest } from '../completions.js';
import { call, say } from '../steps.js';
import { DRAFTS } from './drafts.js';
import { entriesUnder, Note } from './reading.js';

const ASKS_TO_DROP = /^(please )?(drop|remove) (this|it)\b/i;
const ShownStep = z.looseObject({ id: z.string(), goal: z.string() });
const Head = z.object({ goal: z.string().optional() });

const planIn = (result: string): string | undefined => /^\{"plan":(\d+)/.exec(result)?.[1];

function reportDraft(result: string): Completion {
  const plan = planIn(result);
  if (!plan) return say(`I could not draft it. ${result}`);
  return say(
    result.includes('"status":"draft"')
      ? `I drafted plan ${plan}. Nothing runs until you approve it on its card.`
      : `I drafted plan ${plan}, and the project's policy approved it.`,
  );
}

function startSaved(name: string, given: string, [result]: string[]): Completion {
  const pairs = [...given.matchAll(/([\w-]+) *= *([^,]+)/g)].map(([, key = '', value = '']) => [key, value.trim()]);
  return result === undefined
    ? call('start_saved_plan', { name, values: Object.fromEntries(pairs) })
    : reportDraft(result);
}

// A script cannot weigh a note, so it hands the words on to the engineers.
function withNotes(goal: string, notes: Note[]): string {
  const fresh = notes.filter(({ note }) => !goal.includes(note)).map(({ note }) => `Asked for in review: ${note}`);
  return clip([goal, ...fresh].join('\n').trim(), 4000);
}

function revise(plan: number, [whole, ...later]: string[]): Completion {
  if (whole === undefined) return call('read_plan', { plan });
  const notes = entriesUnder('Open notes', Note, whole);
  if (!notes.length) return say(`Plan ${plan} has no open note, so I left it as it is.`);
  const on = (id?: string): Note[] => notes.filter(({ step }) => step === id);
  const noted = [...new Set(notes.flatMap(({ step }) => step ?? []))];
  if (later.length < noted.length) return call('read_plan', { plan, step: noted[later.length] });

  const outcome = later[noted.length];
  if (outcome !== undefined) {
    const done = `I revised plan ${plan} by its notes. Resolve those that it settles.`;
    return say(planIn(outcome) ? done : `I could not revise plan ${plan}. ${outcome}`);
  }
  const remove = noted.filter((id) => on(id).some(({ note }) => ASKS_TO_DROP.test(note)));
  const steps = later
    .flatMap((result) => entriesUnder('Step', ShownStep, result))
    .filter(({ id }) => !remove.includes(id))
    .map((step) => ({ ...step, status: undefined, goal: withNotes(step.goal, on(step.id)) }));
  const goal = withNotes(entriesUnder('Plan', Head, whole)[0]?.goal ?? '', on());
  return call('revise_plan', { plan, goal: goal || undefined, steps, remove });
}

function replay(plan: number, id: string, [result]: string[]): Completion {
  const changes = [{ op: 'replay', id }];
  if (result === undefined) return call('propose_amendment', { plan, reason: 'A member asked for it.', changes });
  return say(planIn(result) ? `I proposed doing the step "${id}" again.` : result);
}

function closeTask(task: number, outcome: string, [result]: string[]): Completion {
  const question = `Its plan is ${outcome}. How should the task go on?`;
  const change = outcome === 'done' ? { status: 'done' } : { status: 'needs_input', question };
  if (result === undefined) return call('update_task', { task, ...change });
  return say(result.startsWith('{') ? `The plan for task #${task} is ${outcome}.` : result);
}

/** The coordinator's part in a plan. `words` are the turn's message, less what it quotes. */
export function planning(words: string, { tools, results }: CompletionRequest): Completion | undefined {
  if (!tools.includes('draft_plan')) return undefined;
  const [, toRevise] = /revise plan (\d+)/i.exec(words) ?? [];
  if (toRevise) return revise(Number(toRevise), results);
  const [, task, outcome] =
    /^About task #(\d+)[^]*?plan \d+ (?:is|was|has) (done|failed|discarded)/im.exec(words) ?? [];
  if (outcome) return closeTask(Number(task), outcome, results);
  const [, step, plan] = /replay step ([\w-]+) of plan (\d+)/i.exec(words) ?? [];
  if (step) return replay(Number(plan), step, results);
  const [, name, given = ''] = /start the saved plan "([^"]+)"(?: with (.+))?/i.exec(words) ?? [];
  if (name) return startSaved(name, given, results);
  const draft = DRAFTS.find(({ asked }) => asked.test(words))?.draft;
  return draft && (results[0] === undefined ? call('draft_plan', draft) : reportDraft(results[0]));
}
