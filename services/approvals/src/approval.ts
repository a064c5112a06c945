import { isAboutScreen, Refusal, tasksTouchedBy, writesToRepo } from '#contracts';
import type {
  AnswerApproval,
  Approval,
  ApprovalEvent,
  CollectOutcome,
  DeferApproval,
  EndGrant,
  ExpireApproval,
  GrantEnd,
  ParkApproval,
  ReleaseApproval,
  RemindApprover,
  RequestApproval,
  ReturnScreen,
  SettleApproval,
  WithdrawApproval,
} from '#contracts';
import type { Decider } from '#eventing';
import { counts } from './answer.js';
import { outcomeOf } from './outcome.js';

type ApprovalCommand =
  | RequestApproval
  | AnswerApproval
  | EndGrant
  | RemindApprover
  | ReturnScreen
  | ExpireApproval
  | WithdrawApproval
  | SettleApproval
  | ParkApproval
  | CollectOutcome
  | DeferApproval
  | ReleaseApproval;

export const approval: Decider<Approval, ApprovalCommand, ApprovalEvent> = {
  name: 'approval',

  decide(state, { type, data }) {
    if (type === 'approval.request') return state ? [] : requesting(data);
    if (!state) throw new Refusal('unknown-approval', 'There is no such request.');
    const pending = state.status === 'pending';
    switch (type) {
      case 'approval.answer':
        return counts(data, state) ? answering(state, data) : [];
      case 'approval.end-grant':
        return endingGrant(state, data);
      case 'approval.remind':
        return pending && !state.reminded ? [{ type: 'approval.reminded', data }] : [];
      case 'approval.return-screen':
        if (!pending || !isAboutScreen(state.action)) return [];
        return withDelivery(state, { type: 'approval.answered', data: { ...data, verdict: 'answered' } });
      case 'approval.expire':
        return pending ? withDelivery(state, { type: 'approval.expired', data }) : [];
      case 'approval.withdraw':
        return pending || state.deferred ? withDelivery(state, { type: 'approval.withdrawn', data }) : [];
      case 'approval.defer':
        if (state.status !== 'granted' || state.result || state.deferred || !writesToRepo(state.action)) return [];
        return [{ type: 'approval.deferred', data }, ...parking(state)];
      case 'approval.release':
        return state.deferred ? [{ type: 'approval.released', data }] : [];
      case 'approval.settle':
        if (state.status !== 'granted') throw new Refusal('not-granted', 'This request was not approved.');
        return state.result ? [] : withDelivery(state, { type: 'approval.settled', data });
      case 'approval.park':
        return parking(state);
      case 'approval.collect':
        if (state.parked) throw new Refusal('parked', 'The outcome will come as a new turn.');
        if (!outcomeOf(state)) throw new Refusal('no-outcome-yet', 'This request is still open.');
        return state.closed ? [] : closing(state, 'call');
    }
  },

  evolve(state, { type, data }) {
    if (type === 'approval.requested') return { ...data, status: 'pending', parked: false };
    if (!state) return undefined;
    switch (type) {
      case 'approval.answered':
        return {
          ...state,
          status: data.verdict,
          answeredBy: data.by,
          reply: data.reply,
          grant: data.grant ?? state.grant,
          deferred: undefined,
        };
      case 'approval.grant-ended':
        return { ...state, grant: state.grant && { ...state.grant, ended: data } };
      case 'approval.reminded':
        return { ...state, reminded: true };
      case 'approval.expired':
        return { ...state, status: 'expired' };
      case 'approval.withdrawn':
        return { ...state, status: 'withdrawn', withdrawnBecause: data.reason, quiet: data.quiet, deferred: undefined };
      case 'approval.deferred':
        return { ...state, deferred: true };
      case 'approval.released':
        return { ...state, deferred: false };
      case 'approval.settled':
        return { ...state, result: data };
      case 'approval.parked':
        return { ...state, parked: true };
      case 'approval.closed':
        return { ...state, closed: data.via };
    }
  },
};

/** What a grant covers leaves the same two events as what a person approves, so all that follows is the same too. */
function requesting(data: RequestApproval['data']): ApprovalEvent[] {
  const requested: ApprovalEvent = { type: 'approval.requested', data };
  const { underGrant } = data;
  if (!underGrant) return [requested];
  return [requested, { type: 'approval.answered', data: { verdict: 'granted', by: underGrant.by, underGrant } }];
}

function answering(state: Approval, { verdict, by, reply, grant }: AnswerApproval['data']): ApprovalEvent[] {
  const data = { verdict, by, ...(reply && { reply }), ...(grant && { grant }) };
  // Taking an approval back takes back the grant that came with it.
  return [...endingGrant(state, { why: 'revoked', by }), ...withDelivery(state, { type: 'approval.answered', data })];
}

const endingGrant = ({ grant }: Approval, data: GrantEnd): ApprovalEvent[] =>
  grant && !grant.ended ? [{ type: 'approval.grant-ended', data }] : [];

const parking = (state: Approval): ApprovalEvent[] =>
  state.parked || state.closed ? [] : withDelivery(state, { type: 'approval.parked', data: { turn: state.turn } });

/** Whichever comes second, the parking or the outcome, sends the outcome on as a new turn. */
function withDelivery(state: Approval, event: ApprovalEvent): ApprovalEvent[] {
  const next = approval.evolve(state, event);
  return [event, ...(next?.parked ? closing(next, 'turn') : [])];
}

function closing(state: Approval, via: 'call' | 'turn'): ApprovalEvent[] {
  const note = outcomeOf(state);
  const taskIds = tasksTouchedBy(state.action);
  const { turn, reply, quiet } = state;
  return note
    ? [
        {
          type: 'approval.closed',
          data: { turn, taskIds, via, note, ...(reply && { reply }), ...(quiet && { quiet }) },
        },
      ]
    : [];
}
