import { Injectable } from '@nestjs/common';
import { z } from 'zod';
import { Id, textOwnerOf, TranscriptEntry, type Agent } from '#contracts';
import { Connection, encode, TEXTS } from './connection.js';

const ENTRIES_AT_A_TIME = 100;

const Numbered = z.object({ number: z.number(), entry: TranscriptEntry });

interface TurnName {
  id: string;
  agent: Agent;
}

const subjectOf = ({ id, agent }: TurnName): string => `${TEXTS}.${textOwnerOf(agent)}.transcript.${Id.parse(id)}`;

@Injectable()
export class Transcripts {
  constructor(private readonly connection: Connection) {}

  /** `number` orders a turn's entries, and an entry sent again under its number counts once. */
  async append(turn: TurnName, number: number, entry: TranscriptEntry): Promise<void> {
    await this.connection.jetstream.publish(subjectOf(turn), encode({ number, entry }));
  }

  /** Each call of the result gives the next few entries, or none when it has caught up. */
  follow(turn: TurnName): () => Promise<TranscriptEntry[]> {
    const seen = new Set<number>();
    let position = 0;
    return async () => {
      const entries: TranscriptEntry[] = [];
      while (entries.length < ENTRIES_AT_A_TIME) {
        const message = await this.connection.next(TEXTS, subjectOf(turn), position);
        if (!message) break;
        position = message.seq;
        const { number, entry } = Numbered.parse(message.json());
        if (!seen.has(number)) entries.push(entry);
        seen.add(number);
      }
      return entries;
    };
  }

  async read(turn: TurnName): Promise<TranscriptEntry[]> {
    const entries = new Map<number, TranscriptEntry>();
    // Asking past the end would do, but NATS answers that with an error, which is slow on both sides.
    const last = await this.connection.last(TEXTS, subjectOf(turn));
    for (let position = 0; last && position < last.seq;) {
      const message = await this.connection.next(TEXTS, subjectOf(turn), position);
      if (!message) break;
      position = message.seq;
      const { number, entry } = Numbered.parse(message.json());
      if (!entries.has(number)) entries.set(number, entry);
    }
    return [...entries].sort(([a], [b]) => a - b).map(([, entry]) => entry);
  }
}
