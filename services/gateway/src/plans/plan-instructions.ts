import { isJob, type TaskStep, type Turn } from '#contracts';
import type { Context } from '#eventing';
import { taskOfTurn } from './reach.js';

const PLANNING = [
  'When work takes several pull requests that build on each other or can be made side by side, or someone asks for a ' +
    'plan, call draft_plan instead of filing tasks. What fits one pull request needs no plan. Read the code first.',
  'Routine work may have a saved plan, which list_saved_plans shows.',
  'Make each step one pull request that can be checked alone, with a goal that stands without this conversation. A ' +
    "step starts from its prerequisites' commits and no others, so steps that edit the same lines belong in a row. " +
    'Add a checkpoint where a person must decide or do something, with fields for the answers that later steps need.',
  'A draft runs nothing. Its card shows the steps, so do not repeat them. Only people approve a plan, with the button ' +
    'on that card, and only they resolve notes, do checkpoints, stop a plan or set the policy.',
  'For feedback on a draft, call read_plan, deal with each open note through revise_plan, and say what you changed ' +
    'and what you did not. An approved plan changes only through propose_amendment. A message that names no plan may ' +
    'be about the one in its thread, which list_plans marks.',
].join(' ');

const coordinating = ({ stepId, planNumber }: TaskStep): string =>
  `This turn's task is step "${stepId}" of plan ${planNumber}. Carry it as any task. The server starts the steps ` +
  'after it once it is done, so file none of them. Abandoning it fails the step, and skips all that depend on it. If ' +
  'it cannot be done as written, call read_plan and then propose_amendment.';

const working = ({ stepId, planNumber }: TaskStep): string =>
  `Your task is step "${stepId}" of plan ${planNumber}, which a person or their policy approved. Other steps are ` +
  "other agents' work. read_plan shows them, with people's notes, answers and comments: take those into account. If " +
  'the step cannot be done as written, do not improvise around it. Call propose_amendment, which ends your turn.';

export async function planInstructions(turn: Turn, context: Context): Promise<string | undefined> {
  if (turn.agent.kind === 'bot' || turn.github) return undefined;
  const step = (await taskOfTurn(turn, context))?.step;
  if (isJob(turn.agent)) return step && working(step);
  return step ? coordinating(step) : PLANNING;
}
