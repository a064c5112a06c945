import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { endTurn, Id, lostOutcome, Refusal, Turn } from '#contracts';
import { Buckets, Bus, SetupSteps, Texts, Transcripts, type Bucket } from '#eventing';
import { clip } from '#platform';
import type { Entry, TurnReport } from '#worker-protocol';
import { KEEP_MS } from '../turn-keys.js';
import { storeSetup } from './job-setup.js';
import { steersFor, takeSteer } from './steers.js';

const MAX_TRANSCRIPT_BYTES = 10_000_000;
const MAX_ENTRIES = 10_000;
const MAX_STEER_CHARS = 20_000;
const TOO_LONG = `The turn went past the limit of ${MAX_ENTRIES} steps or ${MAX_TRANSCRIPT_BYTES / 1e6} MB of transcript.`;

const Account = z.object({ turn: Turn, entries: z.number(), bytes: z.number(), steers: z.array(Id).optional() });
type Account = z.infer<typeof Account>;

/**
 * Stores what workers report. A turn's account is open from its delivery until its worker reports the end, because a
 * turn that was stopped from outside still has its last words to hand in.
 */
@Injectable()
export class Reports {
  private readonly accounts: Bucket<Account>;

  constructor(
    buckets: Buckets,
    private readonly bus: Bus,
    private readonly transcripts: Transcripts,
    private readonly steps: SetupSteps,
    private readonly texts: Texts,
  ) {
    this.accounts = buckets.open('delivered-turns', Account, { ttlMs: KEEP_MS });
  }

  async expect(turn: Turn): Promise<void> {
    await this.accounts.swap(turn.id, 0, { turn, entries: 0, bytes: 0 });
  }

  async turnOf(computerId: string, turnId: string): Promise<Turn> {
    return (await this.accountOf(computerId, turnId)).turn;
  }

  async store(computerId: string, report: TurnReport): Promise<void> {
    const account = await this.accountOf(computerId, report.turnId);
    if (report.type === 'steered') return this.takeSteer(account, report.id);
    if (report.type === 'setup') return storeSetup(account.turn, report, this.steps);
    if (report.type === 'entry') return this.append(account, report.index, report.entry);
    const { crashed, ...ending } = report.ending;
    await this.bus.send(endTurn(account.turn, crashed ? lostOutcome(account.turn, ending.reason ?? '') : ending));
    await this.accounts.delete(report.turnId);
  }

  private async accountOf(computerId: string, turnId: string): Promise<Account> {
    const account = await this.accounts.get(turnId);
    if (account?.turn.computerId === computerId) return account;
    throw new Refusal('not-your-turn', `This computer has no open turn ${turnId}.`);
  }

  private async takeSteer(account: Account, id: string): Promise<void> {
    const { turn, entries, steers: earlier = [] } = account;
    const offered = await steersFor(turn, (message) => this.bus.send(message));
    const prompt = offered.find((message) => message.id === id)?.prompt;
    const text = prompt && (await this.texts.find(prompt));
    if (text) {
      const steers = [...new Set([...earlier, id])];
      await this.accounts.put(turn.id, { ...account, steers });
      // Whole numbers are the worker's. This one lies just before its next, and is the same if the report comes again.
      const number = entries - 1 / (steers.indexOf(id) + 2);
      await this.transcripts.append(turn, number, { kind: 'steer', text: clip(text, MAX_STEER_CHARS) });
    }
    await this.bus.send(takeSteer(turn, id));
  }

  private async append(account: Account, index: number, entry: Entry): Promise<void> {
    const { turn, entries, bytes } = account;
    if (index < entries) return;
    const total = bytes + Buffer.byteLength(JSON.stringify(entry));
    if (total > MAX_TRANSCRIPT_BYTES || index >= MAX_ENTRIES) {
      await this.bus.send(endTurn(turn, { status: 'failed', reason: TOO_LONG }));
      throw new Refusal('too-long', TOO_LONG);
    }
    await this.transcripts.append(turn, index, entry);
    await this.accounts.put(turn.id, { ...account, entries: index + 1, bytes: total });
  }
}
