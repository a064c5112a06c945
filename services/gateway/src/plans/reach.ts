import { z } from 'zod';
import { FindPlan, FindTask, isJob, Refusal, taskOf, type PlanView, type TaskView, type Turn } from '#contracts';
import type { Context } from '#eventing';
import { agentOf, type Caller } from '../tools/tool.js';

export const planNumber = z.number().int().min(1).max(1e9).describe("The plan's number.");

export async function taskOfTurn(turn: Turn, { send }: Context): Promise<TaskView | undefined> {
  const id = taskOf(turn);
  return id ? send(new FindTask({ id })) : undefined;
}

export const isOnStep = async (turn: Turn, context: Context): Promise<boolean> =>
  (await taskOfTurn(turn, context))?.step !== undefined;

export interface Reached {
  plan: PlanView;
  /** The turn's task, if that is one of the plan's steps. */
  task?: TaskView;
}

/** A turn that works on a step reaches that step's plan alone. Any other of a coordinator's reaches the project's. */
export async function reachPlan(number: number | undefined, caller: Caller): Promise<Reached> {
  const { turn, send } = caller;
  const task = await taskOfTurn(turn, caller);
  if (task?.step) {
    const { planId: id, planNumber: own } = task.step;
    if (number !== undefined && number !== own) {
      throw new Refusal('other-plan', `Your task is a step of plan ${own}, and you reach no other.`);
    }
    const plan = await send(new FindPlan({ id }));
    if (!plan) throw new Refusal('unknown-plan', `Plan ${own} no longer exists.`);
    return { plan, task };
  }
  if (isJob(turn.agent)) throw new Refusal('no-plan', 'Your task is no step of a plan.');
  if (number === undefined) throw new Refusal('which-plan', "Give the plan's number. list_plans shows them.");
  const plan = await send(new FindPlan({ projectId: agentOf(turn, 'coordinator').projectId, number }));
  if (!plan) throw new Refusal('unknown-plan', `This project has no plan with the number ${number}.`);
  return { plan };
}

/** Or an engineer's report could talk its coordinator into work that its plan's requester never saw. */
export function checkIsNoStep(task: TaskView | undefined): void {
  if (!task?.step) return;
  throw new Refusal(
    'in-a-step',
    `Task #${task.number} is a step of plan ${task.step.planNumber}. To change that plan, use propose_amendment.`,
  );
}
