import { Refusal } from '#contracts';
import type { Disconnect, PersonEvent, PersonView, RegisterPerson, RequestSignIn, SignIn } from '#contracts';
import type { Decider } from '#eventing';
import type { EndGrant, FailSignIn, IssueCode, SlowPolling } from './commands.js';

export interface Attempt {
  attemptId: string;
  cardId: string;
  code?: { expiresAt: string; intervalSeconds: number };
}

export interface Person extends Pick<PersonView, 'name' | 'github'> {
  plan?: string;
  /** Names their tokens. Someone who was signed in without the device flow has none. */
  grantId?: string;
  attempt?: Attempt;
  /** Their latest card, unless it ended with them signed in. */
  openCardId?: string;
}

type Progress = IssueCode | SlowPolling | FailSignIn;
type Command = RegisterPerson | RequestSignIn | SignIn | Disconnect | EndGrant | Progress;

function decideProgress({ attempt }: Person, { type, data }: Progress): PersonEvent[] {
  if (attempt?.attemptId !== data.attemptId) return [];
  const { cardId } = attempt;
  switch (type) {
    case 'person.issue-code':
      return attempt.code ? [] : [{ type: 'person.code-issued', data: { ...data, cardId } }];
    case 'person.slow-polling':
      return [{ type: 'person.polling-slowed', data: { intervalSeconds: data.intervalSeconds } }];
    case 'person.fail-sign-in':
      return [{ type: 'person.sign-in-failed', data: { ...data, cardId } }];
  }
}

function decideSignIn({ github, grantId, attempt }: Person, { data }: SignIn): PersonEvent[] {
  const unchanged = github?.id === data.github.id && github.login === data.github.login;
  if (data.attemptId ? data.attemptId !== attempt?.attemptId : unchanged) return [];
  const cardId = data.attemptId && attempt?.cardId;
  return [{ type: 'person.signed-in', data: { ...data, cardId, oldGrantId: grantId } }];
}

function decideDisconnect({ github, grantId, attempt }: Person): PersonEvent[] {
  const events: PersonEvent[] = [];
  if (attempt) {
    const { attemptId, cardId } = attempt;
    events.push({ type: 'person.sign-in-failed', data: { attemptId, cardId, reason: 'cancelled' } });
  }
  if (github) events.push({ type: 'person.signed-out', data: { reason: 'disconnected', grantId } });
  return events;
}

export const person: Decider<Person, Command, PersonEvent> = {
  name: 'person',

  decide(state, command) {
    if (command.type === 'person.register') return state ? [] : [{ type: 'person.registered', data: command.data }];
    if (!state) throw new Refusal('unknown-person', 'There is no such person.');
    switch (command.type) {
      case 'person.request-sign-in': {
        const { attemptId, cardId, again } = command.data;
        if (state.attempt || (state.github && !again)) return [];
        const oldCardId = state.openCardId === cardId ? undefined : state.openCardId;
        return [{ type: 'person.sign-in-requested', data: { attemptId, cardId, oldCardId } }];
      }
      case 'person.sign-in':
        return decideSignIn(state, command);
      case 'person.disconnect':
        return decideDisconnect(state);
      case 'person.end-grant': {
        const { grantId, cardId } = command.data;
        if (!state.github || state.grantId !== grantId) return [];
        // Someone who is signing in has a card already.
        const card = state.attempt ? {} : { cardId, oldCardId: state.openCardId };
        return [{ type: 'person.signed-out', data: { reason: 'refused', grantId, ...card } }];
      }
      default:
        return decideProgress(state, command);
    }
  },

  evolve(state, { type, data }) {
    if (type === 'person.registered') return data;
    if (!state) return state;
    const { name, attempt, openCardId } = state;
    switch (type) {
      case 'person.sign-in-requested':
        return { ...state, attempt: { attemptId: data.attemptId, cardId: data.cardId }, openCardId: data.cardId };
      case 'person.code-issued': {
        const { expiresAt, intervalSeconds } = data;
        return { ...state, attempt: attempt && { ...attempt, code: { expiresAt, intervalSeconds } } };
      }
      case 'person.polling-slowed':
        return attempt?.code ? { ...state, attempt: { ...attempt, code: { ...attempt.code, ...data } } } : state;
      case 'person.sign-in-failed':
        return { ...state, attempt: undefined };
      case 'person.signed-in': {
        const account = { github: data.github, plan: data.plan, grantId: data.attemptId };
        return data.attemptId ? { name, ...account } : { ...state, ...account };
      }
      case 'person.signed-out':
        return { name, attempt, openCardId: data.cardId ?? openCardId };
    }
  },
};
