import { Refusal, type PersonEvent, type PersonView, type RegisterPerson, type SignIn } from '#contracts';
import type { Decider } from '#eventing';

type Person = Pick<PersonView, 'name' | 'github'>;

export const person: Decider<Person, RegisterPerson | SignIn, PersonEvent> = {
  name: 'person',
  decide(state, { type, data }) {
    if (type === 'person.register') return state ? [] : [{ type: 'person.registered', data }];
    if (!state) throw new Refusal('unknown-person', 'There is no such person.');
    const unchanged = state.github?.id === data.github.id && state.github.login === data.github.login;
    return unchanged ? [] : [{ type: 'person.signed-in', data }];
  },
  evolve: (state, { type, data }) => (type === 'person.registered' ? data : state && { ...state, ...data }),
};
