import { EventEmitter, once } from 'node:events';
import { Module, type Type } from '@nestjs/common';
import {
  BorrowAccessToken,
  DeliverMessage,
  FindTerms,
  RegisterPerson,
  replyIn,
  SignIn,
  type Turn,
  type TurnOutcome,
} from '#contracts';
import { handler, reactor, startServices, Transcripts } from '#eventing';
import type { Settings } from '#platform';
import { failed, passed, type Outcome } from '../checks/finding.js';
import { loadModules } from '../services/modules.js';
import type { Scratch } from './scratch.js';
import type { Seat } from './seat.js';

const PERSON = 'doctor';
const PROMPT = 'This is a check of the installation. Use no tool, and answer with the one word: ready';
const TURN_SECONDS = 120;

export const modelFix = ({ model }: Settings): string =>
  model
    ? 'Check ADJUTANT_MODEL_URL, ADJUTANT_MODEL_KEY and ADJUTANT_MODEL.'
    : 'Name a signed-in person who has a Copilot seat with `--as LOGIN`, or set ADJUTANT_MODEL_URL.';

/** Loaded last, so that its handler is the one that answers: only the real home may refresh a person's token. */
function doctorModule(endings: EventEmitter, seat?: Seat): Type {
  const reportEnding = reactor('report-ending', {
    'lane.turn-ended': ({ data: { turn, outcome } }) => {
      endings.emit('ended', turn, outcome);
      return [];
    },
  });
  @Module({ providers: [reportEnding, ...(seat ? [handler(BorrowAccessToken, async () => seat.access)] : [])] })
  class DoctorModule {}
  return DoctorModule;
}

/** One message to a Chief of Staff, through the services that answer a real one, with no Slack at either end. */
export async function tryModelTurn(settings: Settings, scratch: Scratch, seat?: Seat): Promise<Outcome> {
  const endings = new EventEmitter();
  const modules = await loadModules([
    'identity',
    'agents',
    'ledger',
    'approvals',
    'computers',
    'connectors',
    'gateway',
  ]);
  const { send, get, close } = await startServices({
    settings,
    services: { ...modules, doctor: doctorModule(endings, seat) },
  });
  scratch.defer(close);

  await send(new RegisterPerson(PERSON, { name: 'Operator' }));
  await send(new SignIn(PERSON, { github: seat?.github ?? { login: PERSON, id: 0 } }));
  const ending = once(endings, 'ended', { signal: AbortSignal.timeout(TURN_SECONDS * 1000) }).catch(() => []);
  const thread = { channel: 'doctor', ts: '1.000001' };
  await send(new DeliverMessage({ thread, ts: thread.ts, direct: true, author: PERSON, text: PROMPT }));

  const [turn, outcome] = (await ending) as [Turn?, TurnOutcome?];
  if (!turn || !outcome) return failed(`there was no answer in ${TURN_SECONDS} seconds`, modelFix(settings));
  if (outcome.status !== 'finished') return failed(outcome.reason ?? `it ended ${outcome.status}`, modelFix(settings));
  if (!replyIn(await get(Transcripts).read(turn)).trim()) return failed('the model said nothing', modelFix(settings));
  const terms = await send(new FindTerms({ turnId: turn.id }));
  const payer = terms?.payer.kind === 'seat' ? `${terms.payer.login}'s Copilot seat` : settings.model?.url;
  return passed(`the model ${terms?.model} answered in a computer, on ${payer}`);
}
