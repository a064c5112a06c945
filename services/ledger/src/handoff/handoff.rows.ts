import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Handoff } from '#contracts';
import { projection, sequenceColumn } from '#eventing';

@Entity('handoff')
export class HandoffRow {
  @PrimaryColumn('text') id!: string;
  @Column(sequenceColumn) sequence!: number;
  @Column('text') taskId!: string;
  /** The bot or issue it came from. */
  @Column('text') source!: string;
  @Column('integer') followUps!: number;
  @Column('jsonb') state!: Handoff;
}

export const sourceOf = (origin: { botId: string } | { repo: string; issue: number }): string =>
  'botId' in origin ? origin.botId : `${origin.repo.toLowerCase()}#${origin.issue}`;

export const handoffRows = projection({
  'handoff.made': ({ streamId: id, sequence, data: state }, rows) =>
    rows.insert(HandoffRow, {
      id,
      sequence,
      taskId: state.taskId,
      source: sourceOf(state.origin),
      followUps: 0,
      state,
    }),
  'handoff.followed-up': ({ streamId }, rows) =>
    rows.change(HandoffRow, streamId, (row) => row && { ...row, followUps: row.followUps + 1 }),
});
