import { Refusal, SAVED_PLAN_LIMITS } from '#contracts';
import type { Shelved, ShelfEvent, ShelvePlan, UnshelvePlan } from '#contracts';
import type { Decider } from '#eventing';

const keyOf = (name: string): string => name.normalize().trim().replace(/\s+/g, ' ').toLowerCase();

export const shelvedAs = (plans: Shelved[], wanted: string): Shelved | undefined =>
  plans.find(({ name }) => keyOf(name) === keyOf(wanted));

export const shelf: Decider<Shelved[], ShelvePlan | UnshelvePlan, ShelfEvent> = {
  name: 'shelf',

  decide(plans = [], { type, data }) {
    const known = plans.find(({ id }) => id === data.id);
    if (type === 'shelf.remove') {
      if (!known) return [];
      if (known.by !== data.by && !data.isOwner) {
        throw new Refusal('not-yours', "Only whoever saved it, or the workspace's owner, can delete a saved plan.");
      }
      return [{ type: 'shelf.plan-deleted', data: { id: known.id, by: data.by, file: known.file } }];
    }
    if (known) return [];
    const namesake = shelvedAs(plans, data.name);
    if (namesake) {
      throw new Refusal(
        'bad-name',
        `"${namesake.name}" is already saved. Give another name, or delete that one first.`,
      );
    }
    if (plans.length >= SAVED_PLAN_LIMITS.plans) {
      throw new Refusal('too-many', `A project can have ${SAVED_PLAN_LIMITS.plans} saved plans. Delete one first.`);
    }
    return [{ type: 'shelf.plan-saved', data }];
  },

  evolve: (plans = [], { type, data }) =>
    type === 'shelf.plan-saved' ? [...plans, data] : plans.filter(({ id }) => id !== data.id),
};
